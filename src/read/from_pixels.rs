//! A picture's words: read whichever way up it lies, doubts looked at again, and what is left over listed.

use std::sync::Arc;

use futures_util::future::try_join_all;

use super::scan::{Scan, rules};
use super::votes::{self, Look};
use super::{
    ReadBy, Reader, Readers, Reading, Unarranged, Word, bend, bullets, icons, marks, merge, panes, qr, sideways,
    strikes, suspects, unread, weight,
};
use crate::error::{Error, Result};
use crate::picture::{Orientation, Picture, Rect};
use crate::work;
use g6_page::QrCode;

/// Text that is the right way up has a larger share of surely read letters than this, unless it is hardly legible.
const UPRIGHT_SHARE: f32 = 0.45;
/// Fewer shapes than this, of which nothing was read, are an icon and not text that lies the wrong way.
const FEWEST_LETTERS_TO_TURN: usize = 6;
/// With more doubtful places than this, the page is hardly legible and a second look settles nothing.
const MOST_SECOND_LOOKS: usize = 150;

/// Words that are yet to be laid out.
#[derive(Clone, Default)]
pub struct Found {
    pub words: Vec<Word>,
    /// On the scan, as the words' `rect` is, and in source pixels.
    rules: Vec<Rect>,
    pub source_rules: Vec<Rect>,
    pane_edges: Vec<Rect>,
    pub stamps: Vec<Word>,
    pub unread: Vec<Rect>,
    pub codes: Vec<QrCode>,
    pub read_by: Vec<ReadBy>,
    turn: Orientation,
    /// Whether the scan was turned, levelled or straightened.
    pub is_turned: bool,
    notes: Vec<String>,
}

impl From<Found> for Unarranged {
    fn from(found: Found) -> Self {
        let Found { words, rules, source_rules, pane_edges, stamps, unread, codes, read_by, turn, notes, .. } = found;
        Self {
            parts: vec![g6_page::Marks { rules, pane_edges, stamps, ..words.into() }],
            about: Reading { unread, codes, read_by, turn, notes, rules: source_rules, ..Reading::default() },
        }
    }
}

/// The passes of every reader over one scan.
struct Attempt {
    scan: Arc<Scan>,
    looks: Vec<Look>,
}

/// What the first looks come to, outside the QR codes.
struct FirstPass {
    words: Vec<Word>,
    /// Rows of marks, on which no reader has a vote.
    marks: Vec<Word>,
    missed: Vec<unread::Ink>,
    sideways: Vec<Rect>,
    looks: Vec<Look>,
}

impl FirstPass {
    fn of(scan: &Scan, looks: Vec<Look>, codes: &[Rect]) -> Self {
        let marks = if looks.is_empty() { Vec::new() } else { marks::find(scan) };
        let is_in_a_code = |rect: Rect| codes.iter().any(|&code| merge::same_place(code, scan.to_source(rect)));
        let is_free = |rect: Rect| !is_in_a_code(rect) && !marks.iter().any(|row| merge::same_place(row.rect, rect));
        let mut words = merge::best_of(&looks);
        words.retain(|word| is_free(word.rect));
        let mut missed = unread::ink_outside(scan, &words);
        missed.retain(|ink| is_free(ink.rect));
        Self { words, marks, missed, sideways: sideways::spots(scan), looks }
    }
}

/// With no reader, this still finds QR codes, and lists what looks like text.
pub async fn read(readers: &Readers, picture: Picture) -> Result<Found> {
    let (readers, picture) = (&readers.for_pixels[..], Arc::new(picture));
    let for_codes = picture.clone();
    let (attempt, codes) =
        tokio::try_join!(upright_attempt(readers, &picture), work::blocking(move || Ok(qr::find(&for_codes))))?;
    let (Attempt { scan, looks }, notes) = (attempt, picture.notes().to_vec());
    drop(picture);

    let (for_merging, code_places) = (scan.clone(), codes.iter().map(|code| code.place).collect::<Vec<_>>());
    let first_pass = work::blocking(move || Ok(FirstPass::of(&for_merging, looks, &code_places)));
    let FirstPass { mut words, marks, mut missed, sideways, mut looks } = first_pass.await?;

    let mut spots = votes::spots_in_doubt(&words, &looks, scan.size());
    spots.truncate(MOST_SECOND_LOOKS);
    spots.extend(missed.iter().take(MOST_SECOND_LOOKS).map(|ink| ink.spot(&scan)));
    let again = readers.iter().filter(|_| !spots.is_empty()).map(|reader| async {
        Ok::<_, Error>(Look::by(reader.as_ref(), reader.look_again(&scan, spots.clone()).await?))
    });
    let second_looks = try_join_all(again).await?;
    let upwards =
        readers.iter().filter(|_| !sideways.is_empty()).map(|reader| reader.read_upwards(&scan, sideways.clone()));
    let upwards = try_join_all(upwards).await?.concat();

    let read_by = readers.iter().map(|reader| reader.name()).collect();
    work::blocking(move || {
        words.extend(unread::recovered(&missed, &second_looks, &words));
        looks.extend(second_looks);
        votes::settle(&mut words, &looks);
        let now_read = sideways::put_in(&mut words, upwards, sideways);
        missed.retain(|ink| !now_read.iter().any(|spot| spot.meets(ink.rect)));
        let unread = unread::still_unread(&scan, &missed, &mut words);
        let unread = unread.into_iter().map(|rect| scan.to_source(rect)).collect();
        Ok(Found { unread, codes, read_by, notes, ..with_what_readers_miss(&scan, words, marks) })
    })
    .await
}

/// Looks at the pixels again, for all that is no letter and changes what the words mean or where they belong.
fn with_what_readers_miss(scan: &Scan, mut words: Vec<Word>, marks: Vec<Word>) -> Found {
    let mut stamps = suspects::take_stamps(&mut words, &scan.grey);
    suspects::drop_echoes(&mut words);
    suspects::doubt_vietnamese(&mut words);
    suspects::undo_ligatures(&mut words);
    suspects::mend_bars(&mut words, scan);
    let rules_and_edges = || (rules::find(scan, &words), panes::edges(&scan.grey));
    let ((rules, pane_edges), with_controls) =
        work::both(rules_and_edges, || icons::with_controls(scan, words.clone()));
    let mut words = bullets::restore(icons::without_icons(scan, with_controls), &scan.ink);
    weight::mark_bold(&mut words, &scan.ink);
    strikes::mark(&mut words, &scan.grey);
    words.extend(marks);
    words.iter_mut().chain(&mut stamps).for_each(|word| word.place = scan.to_source(word.rect));
    suspects::join_sideways(&mut words);
    let source_rules = rules.iter().map(|&rule| scan.to_source(rule)).collect();
    // The rules of bent paper would no longer be where the words are.
    let was_bent = bend::straighten(&mut words, &scan.ink);
    let rules = if was_bent { Vec::new() } else { rules };
    let is_turned = scan.is_turned() || was_bent;
    Found { words, rules, source_rules, pane_edges, stamps, turn: scan.turn, is_turned, ..Found::default() }
}

async fn upright_attempt(readers: &[Box<dyn Reader>], picture: &Arc<Picture>) -> Result<Attempt> {
    let as_it_lies = attempt(readers, picture, Orientation::UPRIGHT).await?;
    let (Some(reader), Some(first)) = (readers.first(), as_it_lies.looks.first()) else { return Ok(as_it_lies) };
    let letters = Letters::of(&first.words);
    let fewest = if first.words.is_empty() { FEWEST_LETTERS_TO_TURN } else { 1 };
    if letters.sure > UPRIGHT_SHARE * letters.all || as_it_lies.scan.letters < fewest {
        return Ok(as_it_lies);
    }
    let (scan, words) = (as_it_lies.scan.clone(), first.words.clone());
    if work::blocking(move || Ok(sideways::is_an_upright_chart(&scan, &words))).await? {
        return Ok(as_it_lies);
    }
    let Some(turn) = better_turn(reader.as_ref(), &as_it_lies.scan).await? else { return Ok(as_it_lies) };
    let turned = attempt(readers, picture, turn).await?;
    let is_better = turned.looks.first().is_some_and(|first| Letters::of(&first.words).sure > letters.sure);
    Ok(if is_better { turned } else { as_it_lies })
}

async fn attempt(readers: &[Box<dyn Reader>], picture: &Arc<Picture>, turn: Orientation) -> Result<Attempt> {
    let picture = picture.clone();
    let scan = Arc::new(work::blocking(move || Scan::new(&picture, turn)).await?);
    let passes = try_join_all(readers.iter().map(|reader| reader.read(&scan, false))).await?;
    let looks = readers
        .iter()
        .zip(passes)
        .flat_map(|(reader, passes)| passes.into_iter().map(|words| Look::by(reader.as_ref(), words)));
    Ok(Attempt { looks: looks.collect(), scan })
}

/// The turn at which a sample of the page reads clearly better than it does as it is.
async fn better_turn(reader: &dyn Reader, scan: &Scan) -> Result<Option<Orientation>> {
    /// A turn must win by this factor and by this many letters, or chance would decide on a page with little text.
    const LEAD: (f32, f32) = (1.3, 2.0);
    let turns = [Orientation::UPRIGHT, Orientation::HALF_TURN, Orientation::CLOCKWISE, Orientation::COUNTER_CLOCKWISE];
    let scores = try_join_all(turns.map(|turn| async move {
        let passes = reader.read(&Arc::new(scan.sample(turn)), true).await?;
        Ok::<_, Error>(Letters::of(&passes.concat()).sure)
    }));
    let scores = scores.await?;
    // "6089" reads as well upside down.
    let may_be = |turn: Orientation| turn != Orientation::HALF_TURN || scan.letters >= FEWEST_LETTERS_TO_TURN;
    let best = scores.iter().zip(turns).filter(|(_, turn)| may_be(*turn)).max_by(|a, b| a.0.total_cmp(b.0));
    let (factor, letters) = LEAD;
    Ok(best.filter(|(score, _)| **score > factor * scores[0] + letters).map(|(_, turn)| turn))
}

struct Letters {
    /// Read surely, in words that lie level.
    sure: f32,
    all: f32,
}

impl Letters {
    fn of(words: &[Word]) -> Self {
        const SURE: f32 = 0.8;
        let count = |word: &Word| word.text.chars().filter(|character| character.is_alphanumeric()).count();
        let is_sure =
            |word: &&Word| word.confidence >= SURE && count(word) >= 2 && word.rect.width() > word.rect.height();
        Self {
            sure: words.iter().filter(is_sure).map(count).sum::<usize>() as f32,
            all: words.iter().map(count).sum::<usize>() as f32,
        }
    }
}
