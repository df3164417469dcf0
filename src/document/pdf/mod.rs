//! PDF, drawn by `hayro` in a worker. Nothing that a file refers to is opened, and no script is run.

mod annotations;
mod device;
mod e_invoice;
mod fonts;
mod groups;
mod highlights;
mod layers;
mod looks;
mod names;
mod passwords;
mod shapes;
mod stencils;
mod surveyed;
mod widths;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use hayro::hayro_syntax;
use hayro::hayro_syntax::object::dict::keys::{CONTENTS, USER_UNIT};
use hayro::hayro_syntax::object::{self, Array, Dict, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError};

use self::fonts::Substitutes;
use self::surveyed::{Surveyed, Tools};
use super::text_layer::TextLayer;
use super::worker::Refusal;
use super::worker::child::Drawing;
use crate::picture::{Raster, Size, View};

const PIXELS_A_POINT: f64 = 2.0;
/// Fifty times the largest page that the standard allows.
const MAX_POINTS: f32 = 720_000.0;

pub struct File(hayro_syntax::Pdf);

pub struct Pdf<'a> {
    file: &'a hayro_syntax::Pdf,
    /// The fonts that have been parsed, for all pages.
    tools: RefCell<Rc<Tools<'a>>>,
    /// A reader asks for a page's text layer, and then for each of its pictures.
    last_surveyed: RefCell<Option<(u32, Rc<Surveyed<'a>>)>>,
}

impl File {
    pub fn parse(bytes: Vec<u8>, password: Option<String>) -> Result<Self, Refusal> {
        let data = Arc::new(bytes);
        let file = open(data.clone(), password.as_deref())?;
        let ungrouped = groups::without_those_that_blend(&file, &data);
        let amended = layers::without_print_only(&file, ungrouped.as_ref().unwrap_or(&data)).or(ungrouped);
        let amended = amended.and_then(|bytes| open(Arc::new(bytes), password.as_deref()).ok());
        Ok(Self(amended.filter(|amended| amended.pages().len() == file.pages().len()).unwrap_or(file)))
    }

    pub fn drawing(&self) -> Pdf<'_> {
        Pdf {
            file: &self.0,
            tools: RefCell::new(Rc::new(Tools::new(Substitutes::BuiltIn))),
            last_surveyed: RefCell::default(),
        }
    }
}

fn open(data: Arc<Vec<u8>>, password: Option<&str>) -> Result<hayro_syntax::Pdf, Refusal> {
    let opened = passwords::open(&data, password.unwrap_or_default());
    opened.map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
            Refusal::Locked { password_given: password.is_some() }
        }
        LoadPdfError::Decryption(_) => Refusal::Invalid("it is locked in a way that no password opens".into()),
        LoadPdfError::Invalid => Refusal::Invalid("its pages cannot be found".into()),
    })
}

impl<'a> Pdf<'a> {
    fn page(&self, number: u32) -> Result<&'a Page<'a>, Refusal> {
        self.file.pages().get(number as usize - 1).ok_or_else(|| Refusal::Invalid("a page is missing".into()))
    }

    fn catalog(&self) -> Dict<'a> {
        self.file.xref().get(self.file.xref().root_id()).unwrap_or_default()
    }

    fn surveyed(&self, number: u32) -> Result<Rc<Surveyed<'a>>, Refusal> {
        let kept = self.last_surveyed.take().filter(|(last, _)| *last == number).map(|(_, surveyed)| surveyed);
        let surveyed = kept.map_or_else(|| self.survey(number).map(Rc::new), Ok)?;
        self.last_surveyed.replace(Some((number, surveyed.clone())));
        Ok(surveyed)
    }

    fn survey(&self, number: u32) -> Result<Surveyed<'a>, Refusal> {
        let (page, size, tools) = (self.page(number)?, self.size(number)?, self.tools.borrow().clone());
        require_content(page)?;
        let catalog = self.catalog();
        let mut surveyed = Surveyed::of(page, size, &catalog, tools.clone());
        // Looking through the system's fonts takes time, so it waits for the first page that lacks a glyph. That one
        // page is looked through again.
        if surveyed.missing_glyphs() > 0 && tools.substitutes == Substitutes::BuiltIn {
            self.tools.replace(Rc::new(Tools::new(Substitutes::System)));
            let second = Surveyed::of(page, size, &catalog, self.tools.borrow().clone());
            if second.missing_glyphs() <= surveyed.missing_glyphs() {
                surveyed = second;
            }
        }
        Ok(surveyed)
    }
}

/// A string of the file's, which is UTF-16 if it begins with a byte-order mark.
fn text_of(string: &object::String) -> String {
    encoding_rs::WINDOWS_1252.decode(string.as_bytes()).0.into_owned()
}

/// The renderer would show a page whose instructions cannot be read as blank.
fn require_content(page: &Page) -> Result<(), Refusal> {
    let raw = page.raw();
    let is_whole = match raw.get::<Array>(CONTENTS) {
        Some(parts) => parts.iter::<Stream>().filter(|part| part.decoded().is_ok()).count() == parts.raw_iter().count(),
        None => page.page_stream().is_some() || raw.get_ref(CONTENTS).is_none(),
    };
    if is_whole { Ok(()) } else { Err(Refusal::Invalid("the page's content is missing or damaged".into())) }
}

impl Drawing for Pdf<'_> {
    fn pages(&self) -> u32 {
        self.file.pages().len() as u32
    }

    fn size(&self, page: u32) -> Result<Size, Refusal> {
        let page = self.page(page)?;
        let (unit, (width, height)) =
            (page.raw().get::<f32>(USER_UNIT).filter(|unit| *unit > 0.0).unwrap_or(1.0), page.render_dimensions());
        let (width, height) = (width * unit, height * unit);
        if !(width <= MAX_POINTS && height <= MAX_POINTS) {
            return Err(Refusal::TooLarge(format!("a side is longer than {MAX_POINTS} points")));
        }
        let pixels = |points: f32| ((f64::from(points) * PIXELS_A_POINT).round() as u32).max(1);
        Ok(Size::new(pixels(width), pixels(height)))
    }

    fn draw(&self, page: u32, view: View) -> Result<(Raster, Vec<String>), Refusal> {
        self.surveyed(page)?.shown(view)
    }

    fn text_layer(&self, page: u32) -> Result<TextLayer, Refusal> {
        let invoice_data = (page == 1).then(|| e_invoice::data(&self.catalog())).flatten().map(Box::new);
        Ok(TextLayer { invoice_data, ..self.surveyed(page)?.text_layer() })
    }
}
