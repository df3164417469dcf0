//! Recordings and AVIF pictures, through the person's ffmpeg.
//!
//! ffmpeg is told the container's format and may use only the `file` protocol, so it cannot be led to read a playlist,
//! and neither container makes it open another file. Frames come back as PPM, one at a time.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::process::Command;
use tokio::time::Instant;

use super::animation::past_the_end;
use super::{avif, limits};
use crate::config::ViewConfig;
use crate::error::{Code, Error, Result, corrupt};
use crate::picture::moments::{self, Chooser};
use crate::picture::sheet::{MOST_CELLS, Sheet};
use crate::picture::tone_map::{self, ToneMap};
use crate::picture::{Channels, Format, Mapping, Picture, Raster, Rect, Size, View, colour};
use crate::program::{self, Failure, Running};
use crate::text::pattern;
use crate::work;

/// For one frame, and for looking through a whole recording.
const FRAME_TIME: Duration = Duration::from_secs(30);
const SHEET_TIME: Duration = Duration::from_secs(120);
/// Often enough to catch what is shown for a quarter of a second.
const FRAMES_A_SECOND: u32 = 5;
/// Three of these frames fall within any half second.
const SKIMMED_A_SECOND: u32 = 8;
/// Enough to see one digit change on a screen of 1080p.
const SKIMMED_SIZE: Size = Size::new(640, 640);
/// Stretches the picture along the side on which its pixels are longer.
const SQUARE_PIXELS: &str = "scale='iw*max(sar,1)':'ih/if(gt(sar,0),min(sar,1),1)'";
/// Sound may go on after the last frame, which then stays on show.
const HOLD_THE_LAST: &str = "tpad=stop=-1:stop_mode=clone";

const AS_PPM: [&str; 6] = ["-pix_fmt", "rgb24", "-c:v", "ppm", "-f", "image2pipe"];

pub fn find_ffmpeg(view: &ViewConfig) -> Result<PathBuf> {
    let places = [
        "/opt/homebrew/bin/ffmpeg",
        "/usr/local/bin/ffmpeg",
        "/usr/bin/ffmpeg",
        "~/AppData/Local/Microsoft/WinGet/Links/ffmpeg.exe",
    ];
    let found = match &view.ffmpeg {
        Some(path) => program::named(path),
        None => program::find(&["ffmpeg"], &places),
    };
    found.ok_or_else(|| {
        let install = match std::env::consts::OS {
            "macos" => "`brew install ffmpeg`",
            "windows" => "`winget install Gyan.FFmpeg`",
            _ => "`sudo apt install ffmpeg`",
        };
        Code::ProgramMissing.error(
            "ffmpeg is needed for recordings and AVIF, and was not found.",
            format!(
                "Install it with {install}, or set ffmpeg under [view] in the key file. A GIF or a screenshot needs \
                 no ffmpeg."
            ),
        )
    })
}

pub struct Recording {
    ffmpeg: PathBuf,
    path: PathBuf,
    format: Format,
    /// Upright.
    pub size: Size,
    /// In seconds. A browser's recordings do not state it.
    pub duration: Option<f64>,
    /// The curve of a high dynamic range, by its number in ITU-T H.273.
    transfer: Option<u8>,
    has_sound: bool,
    /// For an AVIF, the filters that turn it upright. ffmpeg turns a recording by itself.
    turning: String,
}

pub struct Looked {
    pub sheet: Picture,
    /// The second up to which the recording was looked through, and whether that is as far as was asked.
    pub reached: f64,
    pub is_complete: bool,
    /// How many states of the screen did not fit.
    pub left_out: usize,
}

pub struct Skimmed {
    /// The second at which the frames ended.
    pub end: f64,
    pub is_damaged: bool,
}

impl Recording {
    /// Decodes the first frame, which shows that the file can be played and how large it is once turned.
    pub async fn open(ffmpeg: PathBuf, path: &Path, format: Format) -> Result<Self> {
        let still = (format == Format::Avif).then(|| path.to_owned());
        let turning = work::blocking(move || still.map_or(Ok(String::new()), |path| avif::turning(&path))).await?;
        let mut recording = Self {
            ffmpeg,
            path: path.into(),
            format,
            size: Size::new(1, 1),
            duration: None,
            transfer: None,
            has_sound: false,
            turning,
        };
        let (frame, log) = recording.one_frame(0.0, SQUARE_PIXELS).await?;
        recording.size = frame.ok_or_else(|| corrupt("it holds no picture"))?.size;
        recording.duration = pattern!(r"(?m)^  Duration: (\d+):(\d+):([\d.]+)").captures(&log).map(|parts| {
            [1, 2, 3].iter().fold(0.0, |total, &at| total * 60.0 + parts[at].parse::<f64>().unwrap_or(0.0))
        });
        let curves = [("smpte2084", tone_map::PQ), ("arib-std-b67", tone_map::HLG)];
        recording.transfer = curves.into_iter().find(|(name, _)| log.contains(name)).map(|(_, number)| number);
        recording.has_sound = pattern!(r"Stream #0:\d+.*: Audio:").is_match(&log);
        Ok(recording)
    }

    /// The frame that is on show at a given second.
    pub async fn moment(&self, view: View, at: f64) -> Result<Picture> {
        let past = || past_the_end(at, self.duration.unwrap_or(0.0));
        if self.duration.is_some_and(|duration| at > duration) && at > 0.0 {
            return Err(past());
        }
        // At its very end, a recording still shows its last frame, which began this many seconds before at most.
        const LAST_FRAME: f64 = 0.05;
        let at = self.duration.map_or(at, |duration| at.min(duration - LAST_FRAME).max(0.0));
        let mut filter = self.cutting(view);
        if at > 0.0 {
            filter = format!("{},{filter}", sampling(100));
        }
        if at > 0.0 && self.has_sound {
            filter = format!("{HOLD_THE_LAST},{filter}");
        }
        let mut raster = self.in_srgb(self.one_frame(at, &filter).await?.0.ok_or_else(past)?);
        if self.format == Format::Avif {
            raster = self.with_transparency(raster, view).await?;
        }
        Ok(Picture::of(raster, Mapping::still(self.size, view)).with_file(Some(self.format), None))
    }

    /// A `region` at a given second, with as many pixels as that frame has, which is more once a window has grown.
    pub async fn sharpest(&self, region: Rect, at: f64) -> Result<Picture> {
        let hold = if self.has_sound { format!("{HOLD_THE_LAST},") } else { String::new() };
        let frame = self.one_frame(at, &format!("{hold}{},{SQUARE_PIXELS}", sampling(100))).await?.0;
        let Some(frame) = frame.filter(|frame| frame.size.pixels() >= self.size.pixels()) else {
            return self.moment(View::unscaled(region), at).await;
        };
        let part =
            self.in_srgb(frame.crop(region.area().carried(self.size.rect(), frame.size.rect()).pixels_in(frame.size)));
        let mapping = Mapping::still(self.size, View { region, size: part.size });
        Ok(Picture::of(part, mapping))
    }

    /// Looks through the recording from `start` until `end`, or until the time is up.
    pub async fn sheet(
        &self,
        region: Rect,
        within: Size,
        start: f64,
        end: Option<f64>,
        stop: Option<Instant>,
    ) -> Result<Looked> {
        let cell = Sheet::new(MOST_CELLS, region.size(), within).cell;
        let mut command = self
            .command(start, &format!("{},{}", sampling(FRAMES_A_SECOND), self.cutting(View { region, size: cell })));
        if let Some(end) = end {
            let frames = ((end - start) * f64::from(FRAMES_A_SECOND)) as u64 + 1;
            command.args(["-frames:v", &frames.to_string()]);
        }
        command.arg("-");
        let mut running = Running::start(command).map_err(not_started)?;
        let stop = stop.into_iter().fold(Instant::now() + SHEET_TIME, Instant::min);

        let (mut chooser, mut count) = (Chooser::new(false), 0);
        let (mut frames, log) = (
            BufReader::with_capacity(1 << 20, &mut running.stdout),
            program::collect(&mut running.stderr, program::MAX_STDERR),
        );
        let second_of = |count: u32| start + f64::from(count) / f64::from(FRAMES_A_SECOND);
        let look = async {
            while let Some(frame) = next_frame(&mut frames).await.ok().flatten() {
                chooser.offer(&frame, frame.size.rect(), second_of(count), || (count + 1, self.in_srgb(frame.clone())));
                count += 1;
            }
        };
        let log = tokio::time::timeout_at(stop, async { tokio::join!(look, log).1.unwrap_or_default() }).await.ok();
        let ended = log.is_some();
        if count == 0 {
            return Err(if ended { past_the_end(start, self.duration.unwrap_or(0.0)) } else { too_slow() });
        }
        let (source, reached) = (self.size, second_of(count));
        let wanted = end.into_iter().chain(self.duration).reduce(f64::min);
        let is_whole = log.is_some_and(|log| !shows_damage(&log));
        let is_complete =
            ended && (wanted.is_none_or(|wanted| reached + 1.0 >= wanted) || (self.has_sound && is_whole));
        let left_out = chooser.left_out(reached);
        let lay_out = move || {
            let chosen = chooser.chosen();
            let mut sheet = Sheet::new(chosen.len(), cell, within);
            for moment in chosen {
                let (number, frame) = &moment.frame;
                sheet.add(frame, *number, Some(moment.seconds), &moments::clock(moment.seconds));
            }
            Ok(Looked { sheet: sheet.finish(source, region)?, reached, is_complete, left_out })
        };
        work::blocking(lay_out).await
    }

    /// Gives small grey frames of a stretch at even steps, each with its second.
    pub async fn skim(&self, region: Rect, stretch: Range<f64>, mut each: impl FnMut(f64, Raster)) -> Result<Skimmed> {
        let small = self.cutting(View { region, size: region.size().fitted(SKIMMED_SIZE) });
        let mut command = self.command(stretch.start, &format!("{},{small}", sampling(SKIMMED_A_SECOND)));
        let count = ((stretch.end - stretch.start) * f64::from(SKIMMED_A_SECOND)).ceil();
        command.args(["-frames:v", &count.to_string(), "-"]);
        let mut running = Running::start(command).map_err(not_started)?;
        let (mut frames, mut seconds) = (BufReader::with_capacity(1 << 20, &mut running.stdout), stretch.start);
        let look = async {
            while let Some(frame) = next_frame(&mut frames).await.ok().flatten() {
                each(seconds, frame.into_grey());
                seconds += 1.0 / f64::from(SKIMMED_A_SECOND);
            }
        };
        let log = program::collect(&mut running.stderr, program::MAX_STDERR);
        let log =
            tokio::time::timeout(SHEET_TIME, async { tokio::join!(look, log).1 }).await.map_err(|_| too_slow())?;
        Ok(Skimmed { end: seconds, is_damaged: shows_damage(&log.unwrap_or_default()) })
    }

    fn in_srgb(&self, frame: Raster) -> Raster {
        match self.transfer.and_then(|transfer| ToneMap::new(tone_map::BT_2020, transfer)) {
            Some(map) => map.apply(frame),
            None => frame,
        }
    }

    /// An AVIF holds its transparency as a second picture, which ffmpeg leaves out.
    async fn with_transparency(&self, colours: Raster, view: View) -> Result<Raster> {
        let path = self.path.clone();
        let Some(coded) = work::blocking(move || Ok(avif::transparency(&path))).await? else { return Ok(colours) };
        let mut command = program::command(&self.ffmpeg);
        command.args(["-v", "error", "-protocol_whitelist", "pipe", "-max_pixels", &limits::MAX_PIXELS.to_string()]);
        let filter = format!("{}{}", self.turning, self.cutting(view));
        command.args(["-f", "obu", "-i", "pipe:0", "-vf", &filter, "-frames:v", "1"]).args(AS_PPM).arg("-");
        let output = program::run(command, &coded, FRAME_TIME).await.map_err(|_| too_slow())?;
        let opacity = next_frame(&mut BufReader::new(&output.stdout[..])).await.map_err(corrupt)?;
        let opacity = opacity.ok_or_else(|| corrupt("its transparency cannot be decoded"))?;
        let pixels = colours.data.as_chunks().0.iter().zip(opacity.data.as_chunks::<3>().0);
        let data = pixels.flat_map(|(&[red, green, blue], opacity)| [red, green, blue, opacity[0]]).collect();
        Ok(colour::opaque(Raster { size: colours.size, channels: Channels::Rgba, data }))
    }

    /// Every frame is first brought to the size of the first, since a window that is recorded may be resized.
    fn cutting(&self, View { region, size }: View) -> String {
        let whole = format!("scale={}:{}", self.size.width, self.size.height);
        let crop = format!("crop={}:{}:{}:{}:exact=1", region.width(), region.height(), region.left, region.top);
        format!("{whole},{crop},scale={}:{}:flags=area", size.width, size.height)
    }

    /// Also returns what ffmpeg said about the file.
    async fn one_frame(&self, at: f64, filter: &str) -> Result<(Option<Raster>, String)> {
        let mut command = self.command(at, filter);
        command.args(["-frames:v", "1", "-"]);
        let output = program::run(command, &[], FRAME_TIME).await.map_err(|failure| match failure {
            Failure::NotStarted(error) => not_started(error),
            Failure::TimedOut => too_slow(),
        })?;
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        if !output.status.success() {
            let last_words = log.lines().last().unwrap_or_default().rsplit(": ").next().unwrap_or_default();
            return Err(corrupt(format!("ffmpeg cannot play it ({last_words})")));
        }
        Ok((next_frame(&mut BufReader::new(&output.stdout[..])).await.map_err(corrupt)?, log))
    }

    fn command(&self, from: f64, filter: &str) -> Command {
        let mut command = program::command(&self.ffmpeg);
        command.args([
            "-hide_banner",
            "-nostdin",
            "-nostats",
            "-reinit_filter",
            "0",
            "-protocol_whitelist",
            "file",
            "-max_pixels",
            &limits::MAX_PIXELS.to_string(),
        ]);
        if from > 0.0 {
            // From the key frame before, so that `sampling` knows what was on show if nothing changes at that second.
            command.args(["-noaccurate_seek", "-ss", &format!("{from:.3}")]);
        }
        command.args((self.format == Format::Avif).then_some("-noautorotate"));
        let mut input = std::ffi::OsString::from("file:");
        input.push(&self.path);
        command.args(["-f", if self.format == Format::Mkv { "matroska" } else { "mov" }, "-i"]).arg(input);
        command.args(["-map", "0:v:0", "-vf", &format!("{}{filter}", self.turning)]).args(AS_PPM);
        command
    }
}

fn shows_damage(log: &[u8]) -> bool {
    // The lines about the input have its name and its tags, which may be any words.
    let is_a_complaint = |line: &&str| !line.starts_with(' ') && !line.starts_with("Input");
    String::from_utf8_lossy(log)
        .lines()
        .filter(is_a_complaint)
        .any(|line| pattern!("(?i)partial|premature|invalid|error").is_match(line))
}

/// What is on show at even steps. Screen recorders write a frame only when something changes.
fn sampling(frames_a_second: u32) -> String {
    format!("fps={frames_a_second}:start_time=0:round=up")
}

/// Nothing at the end of the stream.
async fn next_frame(stream: &mut BufReader<impl AsyncRead + Unpin>) -> io::Result<Option<Raster>> {
    const LONGEST_HEADER: u64 = 64;
    let (mut header, mut start) = (String::new(), (&mut *stream).take(LONGEST_HEADER));
    for _ in 0..3 {
        start.read_line(&mut header).await?;
    }
    let ["P6", width, height, "255"] = header.split_whitespace().collect::<Vec<_>>()[..] else { return Ok(None) };
    let size = Size::new(width.parse().map_err(io::Error::other)?, height.parse().map_err(io::Error::other)?);
    if size.pixels() == 0 || limits::check_size(size).is_err() {
        return Err(io::Error::other(format!("its frames are {size}")));
    }
    let mut frame = Raster::filled(size, Channels::Rgb, 0);
    stream.read_exact(&mut frame.data).await?;
    Ok(Some(frame))
}

fn not_started(error: io::Error) -> Error {
    Code::ProgramMissing.error(format!("ffmpeg did not start: {error}."), "Check it with `g6-vision doctor`.")
}

fn too_slow() -> Error {
    Code::TooLarge
        .error("ffmpeg did not reach that frame in time.", "Export a shorter or smaller copy of the recording.")
}
