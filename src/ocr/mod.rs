//! The independent reading of a picture's text, and its comparison with a model's.

pub mod check;
pub mod find;
mod layout;
mod merge;
mod page;
pub mod pieces;
pub mod ppocr;
pub mod stats;
mod tesseract;
mod words;

use std::sync::Arc;

use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::Semaphore;

use self::page::Page;
use self::ppocr::Ppocr;
use self::tesseract::Tesseract;
pub use self::tesseract::check_language;
use crate::config::OcrConfig;
use crate::error::{Error, Result};
use crate::picture::annotate::Spot;
use crate::picture::{Orientation, Picture, Rect};
use crate::work;

/// With more doubtful places than this, the page is hardly legible and a second look settles nothing.
const MOST_SECOND_LOOKS: usize = 60;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reader {
    #[default]
    Tesseract,
    Ppocr,
    Both,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    /// From 0 to 1.
    pub confidence: f32,
    /// On the prepared page.
    rect: Rect,
}

pub struct Reading {
    /// In reading order.
    words: Vec<Word>,
    /// For each word, its line.
    lines: Vec<usize>,
    /// Each pass as it was before they were merged.
    passes: Vec<Vec<Word>>,
    page: Arc<Page>,
}

impl Reading {
    pub fn text(&self) -> String {
        (0..self.lines.last().map_or(0, |last| last + 1)).map(|line| self.line(line)).collect::<Vec<_>>().join("\n")
    }

    fn line(&self, line: usize) -> String {
        let words =
            self.lines.partition_point(|&other| other < line)..self.lines.partition_point(|&other| other <= line);
        self.words[words].iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// Each word with its confidence and its box in source pixels.
    pub fn placed_words(&self) -> impl Iterator<Item = (&Word, Rect)> {
        self.words.iter().map(|word| (word, self.page.to_source(word.rect)))
    }

    fn bounds(&self, words: impl IntoIterator<Item = usize>) -> Option<Rect> {
        words.into_iter().filter_map(|at| Some(self.words.get(at)?.rect)).reduce(Rect::union)
    }

    /// A place on the page with the words around it, upright.
    fn spot(&self, place: Rect) -> Spot {
        let letter = self.page.letter_height as u32;
        let around = place.padded(7 * letter, letter * 3 / 4, self.page.size());
        let place = Rect::at(place.left - around.left, place.top - around.top, place.size());
        Spot { surroundings: self.page.grey.crop(around), place }
    }
}

/// Readers that are installed.
pub struct Readers {
    tesseract: Option<Tesseract>,
    ppocr: Option<Ppocr>,
}

impl Readers {
    pub fn find(reader: Reader, language: Option<&str>, config: &OcrConfig) -> Result<Self> {
        Ok(Self {
            ppocr: (reader != Reader::Tesseract).then(|| Ppocr::find(config)).transpose()?,
            tesseract: (reader != Reader::Ppocr).then(|| Tesseract::find(config, language)).transpose()?,
        })
    }

    pub fn name(&self) -> &'static str {
        match (&self.ppocr, &self.tesseract) {
            (Some(_), Some(_)) => "ppocr+tesseract",
            (Some(_), None) => "ppocr",
            _ => "tesseract",
        }
    }

    /// Reads a grey picture, whichever way up it is.
    pub async fn read(&self, picture: Picture) -> Result<Reading> {
        /// Text that is the right way up reads better than this, unless it is hardly legible.
        const UPRIGHT: f32 = 0.45;
        /// Each reading keeps two cores busy, and a Tesseract takes memory that no pool counts.
        static TURNS: Semaphore = Semaphore::const_new(4);
        let _turn = TURNS.acquire().await.map_err(Error::internal)?;
        let picture = Arc::new(picture);
        let prepare = |turn| {
            let picture = picture.clone();
            work::blocking(move || Page::new(&picture, turn).map(Arc::new))
        };
        let reading = self.read_page(prepare(Orientation::UPRIGHT).await?).await?;
        let (sure, all) = sure_letters(&reading.passes[0]);
        if sure > UPRIGHT * all {
            return Ok(reading);
        }
        let Some(turn) = self.better_turn(&reading.page).await? else { return Ok(reading) };
        let turned = self.read_page(prepare(turn).await?).await?;
        Ok(if sure_letters(&turned.passes[0]).0 > sure { turned } else { reading })
    }

    async fn read_page(&self, page: Arc<Page>) -> Result<Reading> {
        let by_ppocr = try_join_all(self.ppocr.iter().map(|ppocr| ppocr.read(&page)));
        let passes = tesseract::PASSES.into_iter().filter_map(|pass| Some(self.tesseract.as_ref()?.read(&page, pass)));
        let by_tesseract = try_join_all(passes);
        let (by_ppocr, by_tesseract) = tokio::try_join!(by_ppocr, by_tesseract)?;
        work::blocking(move || {
            let numbered = merge::lines(by_ppocr.first().map(Vec::as_slice), &by_tesseract).into_iter().enumerate();
            let (lines, words) =
                numbered.flat_map(|(line, words)| words.into_iter().map(move |word| (line, word))).unzip();
            Ok(Reading { words, lines, passes: [by_ppocr, by_tesseract].concat(), page })
        })
        .await
    }

    /// The turn at which a sample of the page reads clearly better than it does as it is.
    async fn better_turn(&self, page: &Page) -> Result<Option<Orientation>> {
        let turns =
            [Orientation::UPRIGHT, Orientation::HALF_TURN, Orientation::CLOCKWISE, Orientation::COUNTER_CLOCKWISE];
        let scores = try_join_all(turns.map(|turn| async move {
            let sample = Arc::new(page.sample(turn));
            let words = match (&self.ppocr, &self.tesseract) {
                (Some(ppocr), _) => ppocr.read(&sample).await?,
                (None, Some(tesseract)) => tesseract.read(&sample, tesseract::PASSES[0]).await?,
                (None, None) => Vec::new(),
            };
            Ok::<_, Error>((sure_letters(&words).0, turn))
        }));
        let scores = scores.await?;
        let best = scores.iter().max_by(|a, b| a.0.total_cmp(&b.0));
        Ok(best.filter(|(score, _)| *score > 1.3 * scores[0].0 + 2.0).map(|(_, turn)| *turn))
    }

    /// Each reader's fresh look at these words' places.
    async fn read_again(&self, page: &Arc<Page>, places: &[Rect]) -> Result<Vec<Vec<Word>>> {
        let places = &places[..places.len().min(MOST_SECOND_LOOKS)];
        if places.is_empty() {
            return Ok(Vec::new());
        }
        let padded = |place: &Rect| place.padded(place.height() / 2, place.height() / 4, page.size());
        let spots: Vec<Rect> = places.iter().map(padded).collect();
        let (by_ppocr, by_tesseract) = tokio::try_join!(
            try_join_all(self.ppocr.iter().map(|ppocr| ppocr.read_spots(page, &spots))),
            try_join_all(self.tesseract.iter().map(|tesseract| tesseract.read_spots(page, &spots))),
        )?;
        Ok([by_ppocr, by_tesseract].concat())
    }
}

/// How many letters were read surely in words that lie level, and how many in all.
fn sure_letters(words: &[Word]) -> (f32, f32) {
    let letters = |word: &Word| word.text.chars().filter(|character| character.is_alphanumeric()).count();
    let is_sure = |word: &&Word| word.confidence >= 0.8 && letters(word) >= 2 && word.rect.width() > word.rect.height();
    (words.iter().filter(is_sure).map(letters).sum::<usize>() as f32, words.iter().map(letters).sum::<usize>() as f32)
}
