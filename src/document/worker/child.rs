//! The worker process itself: requests on stdin, responses on stdout, under a cap on its memory.

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::protocol::{Caps, Refusal, Request, Response};
use crate::document::text_layer::TextLayer;
use crate::document::{pdf, svg};
use crate::picture::{Channels, Format, Raster, Size, View};

/// The canvas, a layer or two of its size, and the copy that is sent.
const BYTES_PER_DRAWN_PIXEL: u64 = 12;

/// A format that is drawn. Pages count from 1, and the server asks only for those that exist.
pub trait Drawing {
    fn pages(&self) -> u32;
    fn size(&self, page: u32) -> Result<Size, Refusal>;
    /// RGB or RGBA pixels, and notes on what they lack.
    fn draw(&self, page: u32, view: View) -> Result<(Raster, Vec<String>), Refusal>;

    fn text_layer(&self, _page: u32) -> Result<TextLayer, Refusal> {
        Err(Refusal::Invalid("it has no text layer".into()))
    }
}

struct Open {
    drawing: Box<dyn Drawing>,
    caps: Caps,
}

pub fn serve(limit_heap: fn(usize)) -> io::Result<()> {
    crate::program::widen_stdout();
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let (watchdog, mut open) = (watchdog()?, None::<Open>);
    loop {
        let mut line = String::new();
        if input.read_line(&mut line)? == 0 {
            return Ok(());
        }
        let request: Request = serde_json::from_str(&line)?;
        let answered = if let Request::Open { format, length, password } = request {
            open = None;
            let mut caps = Caps::of(format);
            caps.heap += length as u64;
            limit_heap(caps.heap as usize);
            let mut bytes = vec![0; length];
            io::Read::read_exact(&mut input, &mut bytes)?;
            let _ = watchdog.send(Some(caps.time));
            parse(format, bytes, password).map(|drawing| {
                let pages = drawing.pages();
                open = Some(Open { drawing, caps });
                (Response::Opened { pages }, Vec::new())
            })
        } else {
            let open = open.as_ref().ok_or_else(|| io::Error::other("no file is open"))?;
            let _ = watchdog.send(Some(open.caps.time));
            answer(open, request, limit_heap)
        };
        let _ = watchdog.send(None);
        let (response, bytes) = answered.unwrap_or_else(|refusal| (Response::Refused(refusal), Vec::new()));
        output.write_all(&[serde_json::to_vec(&response)?, b"\n".into()].concat())?;
        output.write_all(&bytes)?;
        output.flush()?;
    }
}

fn parse(format: Format, bytes: Vec<u8>, password: Option<String>) -> Result<Box<dyn Drawing>, Refusal> {
    match format {
        Format::Svg => Ok(Box::new(svg::Svg::parse(bytes)?)),
        Format::Pdf => Ok(Box::new(pdf::Pdf::parse(bytes, password)?)),
        other => Err(Refusal::Invalid(format!("{} is not drawn", other.name()))),
    }
}

fn answer(
    Open { drawing, caps }: &Open,
    request: Request,
    limit_heap: fn(usize),
) -> Result<(Response, Vec<u8>), Refusal> {
    match request {
        Request::Open { .. } => Err(Refusal::Invalid("a file is already open".into())),
        Request::Measure { page } => Ok((Response::Size(drawing.size(page)?), Vec::new())),
        Request::TextLayer { page } => Ok((Response::TextLayer(drawing.text_layer(page)?), Vec::new())),
        Request::Draw { page, view } => {
            limit_heap((caps.heap + view.size.pixels() * BYTES_PER_DRAWN_PIXEL) as usize);
            let (raster, notes) = drawing.draw(page, view)?;
            Ok((Response::Drawn { has_alpha: raster.channels == Channels::Rgba, notes }, raster.data))
        }
    }
}

/// The server stops a long request, unless it was itself killed. This thread is told each request's time limit, and
/// its end, and ends the process if twice that limit passes.
fn watchdog() -> io::Result<mpsc::Sender<Option<Duration>>> {
    let (sender, receiver) = mpsc::channel::<Option<Duration>>();
    std::thread::Builder::new().spawn(move || {
        while let Ok(begun) = receiver.recv() {
            if begun.is_some_and(|limit| receiver.recv_timeout(2 * limit) == Err(RecvTimeoutError::Timeout)) {
                std::process::exit(1);
            }
        }
    })?;
    Ok(sender)
}
