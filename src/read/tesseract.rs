//! Tesseract, run as a child on differently prepared copies of a page.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{BoxFuture, try_join_all};

use super::scan::grain::blurred;
use super::votes::{Standing, Trust};
use super::{ReadBy, Reader, Scan, Word, pieces};
use crate::config::OcrConfig;
use crate::error::{Code, Error, Result};
use crate::picture::{Channels, Raster, Rect, Size, draw, encode};
use crate::program::{self, Failure};
use crate::text::{pattern, quote};
use crate::work;

/// As Tesseract gets it. Its own limit is 32,767 pixels a side, and its memory grows with the area.
const LONGEST_PIECE: u32 = 6400;
const MOST_ENLARGEMENT: f64 = 4.0;
const WIDEST_SPOT: f64 = 3000.0;
const MARGIN: u32 = 16;
const SPOT_HEIGHT: f64 = 36.0;

pub struct Tesseract {
    program: PathBuf,
    language: String,
}

/// One way to prepare and read a page. No single one is best on receipts, screenshots and magazines alike.
#[derive(Clone, Copy)]
struct Pass {
    letter_height: f64,
    evened: bool,
    /// Tesseract's page segmentation mode: 6 reads one block line by line, 11 finds scattered words.
    mode: u8,
}

const PASSES: [Pass; 2] =
    [Pass { letter_height: 26.0, evened: true, mode: 6 }, Pass { letter_height: 20.0, evened: false, mode: 11 }];

impl Tesseract {
    pub fn find(config: &OcrConfig, language: &str) -> Result<Self> {
        let places = [
            "/opt/homebrew/bin/tesseract",
            "/usr/local/bin/tesseract",
            "/opt/local/bin/tesseract",
            "/usr/bin/tesseract",
            r"C:\Program Files\Tesseract-OCR\tesseract.exe",
            "~/AppData/Local/Programs/Tesseract-OCR/tesseract.exe",
        ];
        let found = match &config.tesseract {
            Some(path) => program::named(path),
            None => program::find(&["tesseract"], &places),
        };
        let program = found.ok_or_else(|| {
            missing(config.tesseract.as_ref().map_or(String::new(), |p| format!(" at {}", p.display())))
        })?;
        let language = language.trim();
        check_language(language)?;
        // Codes are lower case; the names of scripts, such as script/Latin, are not.
        let language = language.split('+').map(|code| if code.len() == 3 { code.to_lowercase() } else { code.into() });
        Ok(Self { program, language: language.collect::<Vec<_>>().join("+") })
    }

    /// A page larger than Tesseract takes is cut where there is least ink, and read piece by piece at its full size.
    async fn read_pass(&self, scan: &Arc<Scan>, pass: Pass) -> Result<Vec<Word>> {
        let scale = (pass.letter_height / scan.letter_height).min(MOST_ENLARGEMENT);
        let (for_cutting, mut words) = (scan.clone(), Vec::new());
        let cut = move || Ok(pieces::no_longer_than(&for_cutting.ink, (f64::from(LONGEST_PIECE) / scale) as u32));
        for piece in work::blocking(cut).await? {
            let (size, source) = (piece.size().scaled(scale), scan.clone());
            let png = work::blocking(move || {
                let grey = if pass.evened { &source.ink } else { source.flattened.as_ref().unwrap_or(&source.grey) };
                encode::png(&stacked(&[blurred(grey.resample(piece, size)?)]).0)
            });
            let read = self.run(&png.await?, size, pass.mode).await?;
            words.extend(read.into_iter().map(|word| carried(word, Rect::at(MARGIN, MARGIN, size), piece, scan)));
        }
        Ok(words)
    }

    /// One run takes all the spots, enlarged, since starting costs more than reading.
    async fn read_spots(&self, scan: &Arc<Scan>, spots: Vec<Rect>) -> Result<Vec<Word>> {
        let source = scan.clone();
        let (png, size, places, spots) = work::blocking(move || {
            let enlarge = |spot: &Rect| {
                let scale = (SPOT_HEIGHT / f64::from(spot.height())).min(WIDEST_SPOT / f64::from(spot.width()));
                source.ink.resample(*spot, spot.size().scaled(scale)).map(blurred)
            };
            let (sheet, places) = stacked(&spots.iter().map(enlarge).collect::<Result<Vec<_>>>()?);
            Ok((encode::png(&sheet)?, sheet.size, places, spots))
        })
        .await?;
        let words = self.run(&png, size, 6).await?.into_iter().filter_map(|word| {
            let (place, spot) =
                places.iter().zip(&spots).max_by_key(|(place, _)| place.intersection(word.rect).height())?;
            Some(carried(word, *place, *spot, scan))
        });
        Ok(words.collect())
    }

    async fn run(&self, png: &[u8], size: Size, mode: u8) -> Result<Vec<Word>> {
        let mut command = program::command(&self.program);
        // Its own threads only slow it down.
        command.env("OMP_THREAD_LIMIT", "1");
        command.args(["stdin", "stdout", "-l", &self.language, "--psm", &mode.to_string(), "--dpi", "300"]);
        command.args(["-c", "tessedit_create_tsv=1", "-c", "invert_threshold=0"]);
        let limit = Duration::from_secs(45 + 4 * size.pixels() / 1_000_000);
        let output = program::run(command, png, limit).await.map_err(|failure| match failure {
            Failure::NotStarted(error) => failed(format!("it did not start ({error})")),
            Failure::TimedOut => failed(format!("it ran out of time after {} s", limit.as_secs())),
        })?;
        // With several languages it goes on without a missing one, and says so only here.
        if let Some(lacking) =
            pattern!(r"Failed loading language '([^']*)'").captures(&String::from_utf8_lossy(&output.stderr))
        {
            return Err(Code::ExtraMissing.error(
                format!("Tesseract's language data {} is not installed.", quote(&lacking[1])),
                format!(
                    "Use a code that `tesseract --list-langs` shows (English is eng), or install it: `sudo apt \
                     install tesseract-ocr-{}` or `brew install tesseract-lang`.",
                    lacking[1].replace(['_', '/'], "-").to_lowercase()
                ),
            ));
        }
        if !output.status.success() {
            return Err(failed(program::complaint(&output)));
        }
        let table = String::from_utf8_lossy(&output.stdout);
        let rows = table.strip_prefix("level\t").ok_or_else(|| failed("it did not write a table of words".into()))?;
        Ok(rows.lines().filter_map(word).collect())
    }
}

impl Reader for Tesseract {
    fn name(&self) -> ReadBy {
        ReadBy::Tesseract
    }

    fn read<'a>(&'a self, scan: &'a Arc<Scan>, quickly: bool) -> BoxFuture<'a, Result<Vec<Vec<Word>>>> {
        let passes = if quickly { &PASSES[..1] } else { &PASSES[..] };
        Box::pin(try_join_all(passes.iter().map(|&pass| self.read_pass(scan, pass))))
    }

    fn look_again<'a>(&'a self, scan: &'a Arc<Scan>, spots: Vec<Rect>) -> BoxFuture<'a, Result<Vec<Word>>> {
        Box::pin(self.read_spots(scan, spots))
    }

    /// It is never sure enough to go without a second look.
    fn trust(&self) -> Trust {
        Trust { sure_alone: f32::INFINITY, sure_twice: 0.6, likely: 0.6, standing: Standing::Erratic }
    }
}

/// A word that was read in `from`, which showed the part `to` of the scan.
fn carried(word: Word, from: Rect, to: Rect, scan: &Scan) -> Word {
    // A word's box hugs its letters, so "on" is lower than "Big".
    let rect = word.rect.area().carried(from, to).pixels_in(scan.size());
    Word { rect, size: (rect.height() as f32).max(scan.font_size()), ..word }
}

pub fn check_language(language: &str) -> Result<()> {
    if language.len() > 100 || !pattern!(r"^(script/)?[A-Za-z]\w*(\+(script/)?[A-Za-z]\w*)*$").is_match(language.trim())
    {
        return Err(Code::Input.error(
            format!("The `language` {} is not a Tesseract language code.", quote(language)),
            "Give codes such as eng or deu+eng.",
        ));
    }
    Ok(())
}

fn word(row: &str) -> Option<Word> {
    let ["5", _, _, _, _, _, left, top, width, height, confidence, text] = row.split('\t').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let number = |field: &str| field.parse::<u16>().ok().map(u32::from);
    let rect = Rect::at(number(left)?, number(top)?, Size::new(number(width)?, number(height)?));
    let (text, confidence) = (text.split_whitespace().collect::<String>(), confidence.parse::<f32>().ok()? / 100.0);
    (!text.is_empty()).then_some(Word::new(text, confidence, rect, 0.0))
}

/// Grey pictures one below the other with paper around each, which Tesseract needs, and where each one went.
fn stacked(parts: &[Raster]) -> (Raster, Vec<Rect>) {
    let width = parts.iter().map(|part| part.size.width).max().unwrap_or(0) + 2 * MARGIN;
    let height = parts.iter().map(|part| part.size.height + MARGIN).sum::<u32>() + MARGIN;
    let paper = parts.first().map_or(u8::MAX, super::scan::paper);
    let (mut sheet, mut places) = (Raster::filled(Size::new(width, height), Channels::Grey, paper), Vec::<Rect>::new());
    for part in parts {
        let top = places.last().map_or(0, |above| above.bottom) + MARGIN;
        draw::paste(&mut sheet, part, (MARGIN, top));
        places.push(Rect::at(MARGIN, top, part.size));
    }
    (sheet, places)
}

fn missing(place: String) -> Error {
    let install = match std::env::consts::OS {
        "macos" => "`brew install tesseract`",
        "windows" => "`winget install UB-Mannheim.TesseractOCR`",
        _ => "`sudo apt install tesseract-ocr` (Fedora: `sudo dnf install tesseract`)",
    };
    Code::ProgramMissing.error(
        format!("Tesseract is needed for the independent reading and was not found{place}."),
        format!("Install it with {install}, or set tesseract = \"its path\" under [ocr] in the key file."),
    )
}

fn failed(reason: String) -> Error {
    Code::OcrFailed.error(
        format!("Tesseract failed: {reason}."),
        "Read a smaller `region`, and check the installation with `g6-vision doctor`.",
    )
}
