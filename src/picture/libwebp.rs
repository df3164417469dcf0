//! A thin, safe wrapper of libwebp, which decodes twice as fast as the Rust decoders. The crate's only `unsafe`.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use libwebp_sys::VP8StatusCode::{VP8_STATUS_OK, VP8_STATUS_SUSPENDED};
use libwebp_sys::{self as sys, WEBP_CSP_MODE, WebPDecoderConfig};

use super::{Channels, Raster, Size};

pub struct Features {
    pub size: Size,
    pub alpha: bool,
    pub animated: bool,
    pub lossless: bool,
}

pub fn features(bytes: &[u8]) -> Option<Features> {
    let mut found = WebPDecoderConfig::new().ok()?.input;
    // SAFETY: the pointer and length describe `bytes`, and `found` is a valid struct to write to.
    let status = unsafe { sys::WebPGetFeatures(bytes.as_ptr(), bytes.len(), &mut found) };
    (status == VP8_STATUS_OK).then(|| Features {
        size: Size::new(found.width as u32, found.height as u32),
        alpha: found.has_alpha != 0,
        animated: found.has_animation != 0,
        lossless: found.format == 2,
    })
}

pub fn decode(bytes: &[u8], size: Size, alpha: bool) -> Option<Raster> {
    let mut raster = Raster::filled(size, if alpha { Channels::Rgba } else { Channels::Rgb }, 0);
    let mut config = config(if alpha { WEBP_CSP_MODE::MODE_RGBA } else { WEBP_CSP_MODE::MODE_RGB })?;
    let (stride, size) = (raster.stride() as i32, raster.data.len());
    config.output.u.RGBA = sys::WebPRGBABuffer { rgba: raster.data.as_mut_ptr(), stride, size };
    // SAFETY: the output describes `raster`, which outlives the call; libwebp refuses a buffer that is too small.
    let status = unsafe { sys::WebPDecode(bytes.as_ptr(), bytes.len(), &mut config) };
    (status == VP8_STATUS_OK).then_some(raster)
}

/// Hands over the rows of luma (plane 0) and of the two half-size chroma planes as they are decoded.
/// `smooth` runs the filter that hides the edges of blocks.
pub fn decode_planes(bytes: &[u8], size: Size, smooth: bool, deliver: &mut dyn FnMut(usize, Vec<u8>)) -> Option<()> {
    const STEP_BYTES: usize = 48 << 10;
    let half = Size::new(size.width.div_ceil(2), size.height.div_ceil(2));
    let mut planes = [size, half, half].map(|size| Raster::filled(size, Channels::Grey, 0));
    let [y, u, v] = &mut planes;
    let mut config = config(WEBP_CSP_MODE::MODE_YUV)?;
    config.options.bypass_filtering = (!smooth).into();
    config.output.u.YUVA = sys::WebPYUVABuffer {
        y_stride: size.width as i32,
        u_stride: half.width as i32,
        v_stride: half.width as i32,
        a_stride: 0,
        y_size: y.data.len(),
        u_size: u.data.len(),
        v_size: v.data.len(),
        a_size: 0,
        y: y.data.as_mut_ptr(),
        u: u.data.as_mut_ptr(),
        v: v.data.as_mut_ptr(),
        a: ptr::null_mut(),
    };
    // SAFETY: `config` and the planes that it describes outlive the decoder; libwebp refuses any that is too small.
    let decoder = Incremental(NonNull::new(unsafe { sys::WebPIDecode(ptr::null(), 0, &mut config) })?);
    let mut done = 0;
    for end in (1..=bytes.len().div_ceil(STEP_BYTES)).map(|steps| (steps * STEP_BYTES).min(bytes.len())) {
        let (mut rows, none) = (0, ptr::null_mut());
        // SAFETY: the decoder is live, and `bytes` outlive it. Its worker thread is idle once this returns.
        let status = unsafe {
            let status = sys::WebPIUpdate(decoder.0.as_ptr(), bytes.as_ptr(), end);
            sys::WebPIDecodedArea(decoder.0.as_ptr(), none, none, none, &mut rows);
            status
        };
        if !matches!(status, VP8_STATUS_OK | VP8_STATUS_SUSPENDED) {
            return None;
        }
        for (at, (plane, shrink)) in planes.iter().zip([1, 2, 2]).enumerate() {
            let offset = |rows: i32| (rows as usize).div_ceil(shrink) * plane.stride();
            deliver(at, plane.data.get(offset(done)..offset(rows))?.to_vec());
        }
        done = rows;
        if status == VP8_STATUS_OK {
            return Some(());
        }
    }
    None
}

struct Incremental(NonNull<sys::WebPIDecoder>);

impl Drop for Incremental {
    fn drop(&mut self) {
        // SAFETY: the decoder came from `WebPIDecode` and is deleted only here.
        unsafe { sys::WebPIDelete(self.0.as_ptr()) }
    }
}

fn config(mode: WEBP_CSP_MODE) -> Option<WebPDecoderConfig> {
    let mut config = WebPDecoderConfig::new().ok()?;
    config.output.colorspace = mode;
    config.output.is_external_memory = 1;
    config.options.use_threads = 1;
    Some(config)
}

/// Lossless without a `quality`. Nothing for grey pixels, or for a side over 16,383 pixels.
pub fn encode(raster: &Raster, quality: Option<u8>) -> Option<Vec<u8>> {
    let (pixels, stride) = (raster.data.as_ptr(), i32::try_from(raster.stride()).ok()?);
    let (width, height) = (i32::try_from(raster.size.width).ok()?, i32::try_from(raster.size.height).ok()?);
    if raster.data.len() != raster.stride() * raster.size.height as usize {
        return None;
    }
    let mut out = ptr::null_mut();
    // SAFETY: `pixels` holds `height` rows of `stride` bytes, as checked above. libwebp allocates `out` with `length`
    // bytes, which are copied before it is freed; freeing null is allowed.
    unsafe {
        let length = match (raster.channels, quality.map(f32::from)) {
            (Channels::Rgb, Some(quality)) => sys::WebPEncodeRGB(pixels, width, height, stride, quality, &mut out),
            (Channels::Rgba, Some(quality)) => sys::WebPEncodeRGBA(pixels, width, height, stride, quality, &mut out),
            (Channels::Rgb, None) => sys::WebPEncodeLosslessRGB(pixels, width, height, stride, &mut out),
            (Channels::Rgba, None) => sys::WebPEncodeLosslessRGBA(pixels, width, height, stride, &mut out),
            (Channels::Grey, _) => 0,
        };
        let bytes = (length > 0).then(|| std::slice::from_raw_parts(out, length).to_vec());
        sys::WebPFree(out.cast());
        bytes
    }
}

pub struct Animation<'a> {
    decoder: NonNull<sys::WebPAnimDecoder>,
    /// The decoder keeps pointers into the file.
    file: PhantomData<&'a [u8]>,
}

impl<'a> Animation<'a> {
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let data = sys::WebPData { bytes: bytes.as_ptr(), size: bytes.len() };
        // SAFETY: `data` describes `bytes`, which outlive the decoder. Null options mean RGBA.
        let decoder = unsafe { sys::WebPAnimDecoderNew(&data, ptr::null()) };
        Some(Self { decoder: NonNull::new(decoder)?, file: PhantomData })
    }

    pub fn has_more(&self) -> bool {
        // SAFETY: the decoder is live until `drop`.
        unsafe { sys::WebPAnimDecoderHasMoreFrames(self.decoder.as_ptr()) != 0 }
    }

    /// Copies the next RGBA canvas into `canvas`, and returns the millisecond at which that frame ends.
    pub fn next_into(&mut self, canvas: &mut [u8]) -> Option<u32> {
        let (mut info, mut pixels, mut ends) = (sys::WebPAnimInfo::default(), ptr::null_mut(), 0);
        // SAFETY: the decoder is live. On success `pixels` points to its own canvas of width x height x 4 bytes,
        // which is checked to be the length of `canvas` and stays valid until the next call.
        unsafe {
            let decoded = sys::WebPAnimDecoderGetInfo(self.decoder.as_ptr(), &mut info) != 0
                && Size::new(info.canvas_width, info.canvas_height).pixels() * 4 == canvas.len() as u64
                && sys::WebPAnimDecoderGetNext(self.decoder.as_ptr(), &mut pixels, &mut ends) != 0;
            decoded.then(|| canvas.copy_from_slice(std::slice::from_raw_parts(pixels, canvas.len())))?;
        }
        Some(ends.max(0) as u32)
    }
}

impl Drop for Animation<'_> {
    fn drop(&mut self) {
        // SAFETY: the decoder came from `WebPAnimDecoderNew` and is deleted only here.
        unsafe { sys::WebPAnimDecoderDelete(self.decoder.as_ptr()) }
    }
}
