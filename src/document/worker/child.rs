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
    fn text_layer(&self, page: u32) -> Result<TextLayer, Refusal>;
}

/// The server's end of the conversation.
struct Server {
    input: io::StdinLock<'static>,
    output: io::StdoutLock<'static>,
    watchdog: mpsc::Sender<Option<Duration>>,
    limit_heap: fn(usize),
}

pub fn serve(limit_heap: fn(usize)) -> io::Result<()> {
    crate::program::widen_stdout();
    let mut server =
        Server { input: io::stdin().lock(), output: io::stdout().lock(), watchdog: watchdog()?, limit_heap };
    let mut next = server.request()?;
    while let Some(request) = next {
        let Request::Open { format, length, password } = request else {
            return Err(io::Error::other("no file is open"));
        };
        let mut caps = Caps::of(format);
        caps.heap += length as u64;
        limit_heap(caps.heap as usize);
        let mut bytes = vec![0; length];
        io::Read::read_exact(&mut server.input, &mut bytes)?;
        let _ = server.watchdog.send(Some(caps.time));
        let served = match format {
            Format::Svg => svg::Svg::parse(bytes).map(|svg| server.hold(&svg, &caps)),
            Format::Pdf => pdf::File::parse(bytes, password).map(|file| server.hold(&file.drawing(), &caps)),
            other => Err(Refusal::Invalid(format!("{} is not drawn", other.name()))),
        };
        next = served.unwrap_or_else(|refusal| server.respond(Err(refusal)).and_then(|()| server.request()))?;
    }
    Ok(())
}

impl Server {
    /// Nothing once the server has gone.
    fn request(&mut self) -> io::Result<Option<Request>> {
        let mut line = String::new();
        Ok(if self.input.read_line(&mut line)? == 0 { None } else { Some(serde_json::from_str(&line)?) })
    }

    fn respond(&mut self, answered: Result<(Response, Vec<u8>), Refusal>) -> io::Result<()> {
        let _ = self.watchdog.send(None);
        let (response, bytes) = answered.unwrap_or_else(|refusal| (Response::Refused(refusal), Vec::new()));
        self.output.write_all(&[serde_json::to_vec(&response)?, b"\n".into()].concat())?;
        self.output.write_all(&bytes)?;
        self.output.flush()
    }

    /// Answers for one file, and returns the request that opens the next.
    fn hold(&mut self, drawing: &dyn Drawing, caps: &Caps) -> io::Result<Option<Request>> {
        self.respond(Ok((Response::Opened { pages: drawing.pages() }, Vec::new())))?;
        loop {
            let request = match self.request()? {
                next @ (None | Some(Request::Open { .. })) => return Ok(next),
                Some(request) => request,
            };
            let _ = self.watchdog.send(Some(caps.time));
            let answered = answer(drawing, caps, request, self.limit_heap);
            self.respond(answered)?;
        }
    }
}

fn answer(
    drawing: &dyn Drawing,
    caps: &Caps,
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
