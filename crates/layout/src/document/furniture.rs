//! Page numbers, and the headers, footers and watermarks that repeat from page to page.

use std::collections::{HashMap, HashSet};

use g6_page::{Block, Content, Passage, ReadBy, Reading, Word, pattern, words};

use crate::metrics::{BREAK, FEWEST_ALIKE, LARGER, is_exact, usual_size};

/// Of the page's height: how far from its edge a header or a footer may reach.
const MARGIN: f32 = 0.11;
/// A longer text that repeats is the content of a form.
const MOST_WORDS: usize = 60;
/// How far a number within a footer may be from the file's count of pages. Further off it is an invoice's number.
const FURTHEST_COUNT: i64 = 30;

/// A block that is furniture, in its pieces.
pub struct Margin {
    pub block: usize,
    pieces: Vec<Piece>,
}

struct Piece {
    text: Passage,
    /// The same on every page that has it: its text, with the page's number as the distance from the file's count.
    key: String,
    is_page_number: bool,
}

/// For each page.
pub fn find(pages: &[Reading]) -> Vec<Vec<Margin>> {
    let mut margins: Vec<Vec<Margin>> = pages.iter().map(candidates).collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for page in &margins {
        let keys: HashSet<&String> = page.iter().flat_map(|margin| &margin.pieces).map(|piece| &piece.key).collect();
        keys.into_iter().for_each(|key| *counts.entry(key.clone()).or_default() += 1);
    }
    let repeats =
        |piece: &Piece| counts[&piece.key] > 1 || (piece.is_page_number && piece.key.contains(char::is_alphabetic));
    // A header may name its chapter beside the page's number.
    let is_furniture = |margin: &Margin| {
        margin.pieces.iter().all(repeats) || margin.pieces.iter().any(|piece| piece.is_page_number && repeats(piece))
    };
    margins.iter_mut().for_each(|page| page.retain(is_furniture));
    margins
}

/// A piece is given where it first appears, and again where something else has stood in its place since.
pub fn leave_out(pages: &mut [Reading], margins: &[Vec<Margin>]) -> bool {
    let mut pages_with: HashMap<&String, Vec<usize>> = HashMap::new();
    for (at, margins) in margins.iter().enumerate() {
        margins
            .iter()
            .flat_map(|margin| &margin.pieces)
            .for_each(|piece| pages_with.entry(&piece.key).or_default().push(at));
    }
    let mut is_any_left_out = false;
    for (at, margins) in margins.iter().enumerate() {
        let mut on_this_page = HashSet::new();
        for Margin { block, pieces } in margins {
            let is_new =
                |piece: &&Piece| !piece.is_page_number && !still_holds(pages, at, *block, &pages_with[&piece.key]);
            let new: Vec<&Piece> =
                pieces.iter().filter(is_new).filter(|piece| on_this_page.insert(&piece.key)).collect();
            is_any_left_out |= new.len() < pieces.len();
            let block = &mut pages[at].blocks[*block];
            block.is_furniture = new.is_empty();
            if !new.is_empty() && new.len() < pieces.len() {
                block.content = Content::Paragraph(Passage::unwrapped(new.into_iter().map(|piece| piece.text.clone())));
            }
        }
    }
    is_any_left_out
}

/// Whether a piece of this block was given already, and nothing has replaced it. `with_it` are the pages that have it.
fn still_holds(pages: &[Reading], at: usize, block: usize, with_it: &[usize]) -> bool {
    let Some(&last) = with_it[..with_it.partition_point(|&page| page < at)].last() else { return false };
    let (own, between) = (&pages[at].blocks[block], &pages[last + 1..at]);
    // A book's left and right pages have their own headers.
    let alternates =
        between.len() == 1 && with_it.len() >= FEWEST_ALIKE && with_it.windows(2).all(|two| (two[1] - two[0]) % 2 == 0);
    let stands_in_its_place =
        |other: &Block| other.place.meets(own.place) && other.place.height() < 2 * own.place.height();
    matches!(own.content, Content::Stamp(_))
        || alternates
        || !between.iter().flat_map(|page| &page.blocks).any(stands_in_its_place)
}

fn candidates(page: &Reading) -> Vec<Margin> {
    let Some(size) = page.size else { return Vec::new() };
    let (height, body_size) = (page.turn.size(size).height as f32, usual_size(page.words.iter()));
    let is_candidate = |block: &Block| {
        let (place, words) =
            (page.turn.turned_rect(block.place.intersection(size.rect()), size), &page.words[block.words.clone()]);
        let is_at_an_edge = (place.bottom as f32) < MARGIN * height || place.top as f32 > (1.0 - MARGIN) * height;
        let is_a_logo = page.read_by.contains(&ReadBy::TextLayer) && words.iter().all(|word| !is_exact(word));
        // Larger type is a title, which several slides may share.
        let is_small =
            words.len() <= MOST_WORDS && (is_a_logo || usual_size(words.iter()) < LARGER * LARGER * body_size);
        let has_money = || words.iter().any(|word| g6_page::value::is_money(&word.text));
        matches!(block.content, Content::Stamp(_))
            || (is_at_an_edge && !words.is_empty() && is_small && page.blocks.len() > 1 && !has_money())
    };
    let margin = |(at, block): (usize, &Block)| {
        let is_one_piece =
            |a: &Word, b: &Word| a.rect.intersection(b.rect).height() > 0 && a.gap_to(b) < BREAK * a.size;
        Margin {
            block: at,
            pieces: page.words[block.words.clone()]
                .chunk_by(is_one_piece)
                .map(|words| piece(words, page.page))
                .collect(),
        }
    };
    page.blocks.iter().enumerate().filter(|(_, block)| is_candidate(block)).map(margin).collect()
}

fn piece(own: &[Word], page: u32) -> Piece {
    let text = words::fold(&g6_page::joined(own));
    // To the pattern, a letter of another script is no letter.
    let is_latin = !text.contains(|letter: char| letter.is_alphabetic() && !letter.is_ascii() && letter != 'á');
    let is_chinese = pattern!(r"^第 ?\d+ ?[页頁]$").is_match(&text);
    let number = pattern!(
        r"^\W*(?:(?:page|seite|p[aá]gina|blz|p|pag)\W*)?(\d{1,4})(?:\s*(?:/|of|von|de|sur|di|van)\s*\d+)?\W*$"
    )
    .captures(&text)
    .filter(|_| is_latin || is_chinese);
    let distance = |digits: &str| Some(digits.parse::<i64>().ok()? - i64::from(page));
    let key = match number.as_ref().and_then(|number| distance(&number[1])) {
        Some(distance) => format!("{}#{distance}", text.replace(|character: char| !character.is_alphabetic(), "")),
        None => {
            let masked = |word: &str| {
                distance(word)
                    .filter(|distance| distance.abs() <= FURTHEST_COUNT)
                    .map(|distance| format!("#{distance}"))
            };
            let mut words: Vec<String> = text.split(' ').map(Into::into).collect();
            let after_page = words.iter().position(|word| word == "page" || word == "seite").map(|at| at + 1);
            if let Some((word, mask)) =
                after_page.and_then(|at| words.get_mut(at)).and_then(|word| masked(word).map(|mask| (word, mask)))
            {
                *word = mask;
            }
            words.join(" ")
        }
    };
    Piece { text: Passage::of(own), key, is_page_number: number.is_some() }
}
