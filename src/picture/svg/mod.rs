//! SVG, drawn by `resvg` in a child copy of this program: only a process can be stopped when a drawing runs too long.

mod fonts;
mod html_style;
mod labels;
mod markup;
mod notes;
mod text_block;
pub mod worker;

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Channels, Raster, Size, View};
use crate::config::environment;
use crate::error::{Code, Error, Result};
use crate::program::{self, Failure};
use crate::work::{self, MIB};

/// The hidden command that runs [`worker::serve`].
pub const COMMAND: &str = "draw-svg";
const TIME_LIMIT: Duration = Duration::from_secs(9);
/// The worker's memory for the document, its layers and its embedded pictures, beside the canvas.
const HEAP: u64 = 256 * MIB;

/// The worker's first line of output. A drawing's RGBA pixels follow it.
#[derive(Serialize, Deserialize)]
enum Report {
    Done { size: Size, notes: Vec<String> },
    Invalid(String),
    TooLarge(String),
}

/// An SVG that parses.
#[derive(Clone)]
pub struct Svg {
    /// Measuring and drawing share one time limit.
    time_left: Duration,
}

impl Svg {
    pub async fn measure(bytes: &[u8]) -> Result<(Self, Size)> {
        let _share = work::PIXELS.take(HEAP / 2).await;
        let began = Instant::now();
        let (size, ..) = run(bytes, None, TIME_LIMIT).await?;
        Ok((Self { time_left: TIME_LIMIT.saturating_sub(began.elapsed()) }, size))
    }

    /// The drawing, and notes on what it lacks.
    pub async fn draw(&self, bytes: &[u8], view: View) -> Result<(Raster, Vec<String>)> {
        let _share = work::PIXELS.take(HEAP / 2 + view.size.pixels() * 8).await;
        let (_, notes, data) = run(bytes, Some(view), self.time_left).await?;
        if data.len() as u64 != view.size.pixels() * 4 {
            return Err(Error::internal("the SVG worker's drawing is incomplete"));
        }
        Ok((Raster { size: view.size, channels: Channels::Rgba, data }, notes))
    }
}

/// The text of an SVG or SVGZ file, mended so that a browser takes it as a picture, and notes on what it lacks.
pub fn for_browser(bytes: &[u8]) -> Result<(String, Vec<String>)> {
    let notes = notes::Notes::default();
    let text = markup::without_linked_pictures(&markup::text(bytes).map_err(refusal)?, &notes);
    Ok((text, notes.into_list()))
}

async fn run(bytes: &[u8], view: Option<View>, limit: Duration) -> Result<(Size, Vec<String>, Vec<u8>)> {
    let mut command = program::command(&environment::own_binary().map_err(Error::internal)?);
    command.arg(COMMAND).arg(serde_json::to_string(&view).map_err(Error::internal)?);
    let mut output = match program::run(command, bytes, limit).await {
        Ok(output) if output.status.success() => output.stdout,
        Ok(_) => {
            return Err(refusal(Report::TooLarge(format!(
                "it needs more than {} MiB, or broke the renderer",
                HEAP / MIB
            ))));
        }
        Err(Failure::TimedOut) => {
            return Err(refusal(Report::TooLarge(format!("it takes more than {} s", TIME_LIMIT.as_secs()))));
        }
        Err(Failure::NotStarted(error)) => {
            return Err(Code::Internal.error(
                format!("g6-vision could not start a copy of itself to draw the SVG: {error}."),
                "If it was upgraded or moved while running, restart the client.",
            ));
        }
    };
    let line_end = memchr::memchr(b'\n', &output).map_or(output.len(), |at| at + 1);
    let report = serde_json::from_slice(output.drain(..line_end).as_slice()).map_err(Error::internal)?;
    match report {
        Report::Done { size, notes } => Ok((size, notes, output)),
        failure => Err(refusal(failure)),
    }
}

fn refusal(report: Report) -> Error {
    match report {
        Report::Invalid(reason) => super::decode::corrupt(format!("it is not valid SVG ({reason})")),
        Report::TooLarge(reason) => Code::TooLarge.error(
            format!("The SVG is too heavy to draw: {reason}."),
            "Export it as PNG from the program that made it, or remove its filters and embedded pictures.",
        ),
        Report::Done { .. } => Error::internal("a finished drawing was taken for a failure"),
    }
}
