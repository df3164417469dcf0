//! Which readers a call gets: those that it names, or the best that is installed and allowed.

use std::sync::Arc;

use super::ppocr::Ppocr;
use super::tesseract::Tesseract;
use super::{Memory, Reader};
use crate::config::OcrConfig;
pub use crate::config::ReaderName as Choice;
use crate::error::{Code, Error, Result};
use crate::resources::Resources;

/// Tesseract's codes for the languages that ppocr's alphabet covers: Chinese, Japanese, and those in Latin letters.
const READ_BY_PPOCR: &str = "chi_sim chi_tra jpn eng afr aze bos cat ces cym dan deu est eus fil fin fra gle glg hrv \
                             hun ind isl ita kmr lat lav lit ltz mlt mri msa nld nor oci pol por que ron slk slv spa \
                             sqi srp_latn swa swe tur uzb";

const SET_UP: &str = "The person runs `g6-vision setup reader` once (31 MB), which needs no permission afterwards.";

#[derive(Clone)]
pub struct Readers {
    pub(super) uses_text_layer: bool,
    pub(super) reads_illustrations: bool,
    /// The better one first.
    pub(super) for_pixels: Arc<[Box<dyn Reader>]>,
    /// Why there is none.
    lack: Option<Error>,
    /// Why Tesseract did not stand in for the built-in reader.
    lack_of_tesseract: Option<Error>,
    /// All that a reading depends on, beside the page.
    pub settings: String,
    pub(super) memory: Arc<Memory>,
    pub(super) resources: Arc<Resources>,
}

pub struct Wanted<'a> {
    pub choice: Choice,
    pub language: &'a str,
    /// The refusal for starting Tesseract, if the caller may not.
    pub denial: Option<Error>,
}

impl Readers {
    pub fn find(wanted: Wanted, config: &OcrConfig, memory: Arc<Memory>, resources: Arc<Resources>) -> Result<Self> {
        let ppocr = || Ppocr::find(config, memory.networks.clone()).map(|reader| Box::new(reader) as Box<dyn Reader>);
        let tesseract = || match wanted.denial.clone() {
            Some(denial) => Err(denial),
            None => Tesseract::find(config, wanted.language).map(|reader| Box::new(reader) as Box<dyn Reader>),
        };
        let mut lack_of_tesseract = None;
        let found = match wanted.choice {
            Choice::Ppocr => Ok(vec![ppocr()?]),
            Choice::Tesseract => Ok(vec![tesseract()?]),
            Choice::Both => tesseract().and_then(|second| Ok(vec![ppocr()?, second])).map(Ok)?,
            Choice::Auto if !ppocr_reads(wanted.language) => tesseract().map(|reader| vec![reader]),
            Choice::Auto => ppocr()
                .or_else(|_| tesseract())
                .map(|reader| vec![reader])
                .map_err(|error| lack(lack_of_tesseract.insert(error))),
        };
        let (for_pixels, lack) = match found {
            Ok(readers) => (readers, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        let names: Vec<&str> = for_pixels.iter().map(|reader| reader.name().name()).collect();
        let uses_text_layer = wanted.choice == Choice::Auto;
        let settings = format!("{uses_text_layer} {names:?} {} {:?}", wanted.language, config.tesseract);
        Ok(Self {
            uses_text_layer,
            reads_illustrations: true,
            for_pixels: for_pixels.into(),
            lack,
            lack_of_tesseract,
            settings,
            memory,
            resources,
        })
    }

    /// Small pictures in a page of text are then only named.
    pub fn without_illustrations(self) -> Self {
        Self { reads_illustrations: false, ..self }
    }

    /// For the ops whose refusal, where there is no reader, has the code of what is wrong with Tesseract.
    pub fn blaming_tesseract(mut self) -> Self {
        let blamed =
            self.lack_of_tesseract.take().map(|own| Error { remedy: format!("{} Or: {SET_UP}", own.remedy), ..own });
        Self { lack: blamed.or(self.lack), ..self }
    }

    pub fn require_one_for_pixels(&self) -> Result<()> {
        self.lack.clone().map_or(Ok(()), Err)
    }
}

fn ppocr_reads(language: &str) -> bool {
    language.trim().split('+').all(|code| READ_BY_PPOCR.split(' ').any(|known| known.eq_ignore_ascii_case(code)))
}

fn lack(of_tesseract: &Error) -> Error {
    Code::ExtraMissing.error(
        "Text in pixels or in outlines needs a reader, and none is installed and allowed.",
        format!(
            "{SET_UP} Until then, load_image shows you the page, and the text of a PDF or an SVG can be read. \
             For Tesseract instead: {}",
            of_tesseract.remedy
        ),
    )
}
