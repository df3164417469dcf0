//! What can be seen of a paragraph: its type, its text, its place, its neighbours, and how its style is used elsewhere.

use std::collections::HashMap;

use g6_page::{Content, Placing, Reading, Rect, Word, pattern, script, value};

use super::super::furniture::Margin;
use super::levels::Numbering;
use crate::blocks::lists;
use crate::metrics::*;
use crate::run::is_in_capitals;

/// A longer text is no heading, whatever its type.
const MOST_WORDS: usize = 40;

/// How the most of a text is set.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Style {
    /// Sizes are counted in steps, of which the body's is 0.
    pub step: i32,
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_underlined: bool,
    pub is_in_capitals: bool,
    pub colour: [u8; 3],
}

/// Any block with words. Only true paragraphs are candidates, and the others are their neighbours.
pub struct Paragraph<'a> {
    /// Its page's place in the list of pages, and its own on that page.
    pub page: usize,
    pub block: usize,
    content: &'a Content,
    pub words: &'a [Word],
    pub lines: Vec<&'a [Word]>,
    pub text: String,
    /// In words. Two Chinese characters count as one.
    length: usize,
    labels_a_box: bool,
    pub rect: Rect,
    pub size: f32,
    pub style: Style,
    pub numbering: Option<Numbering>,
}

/// How a document uses one style.
#[derive(Default)]
struct Usage {
    words: usize,
    blocks: usize,
    short_blocks: usize,
    sentences: usize,
    /// Blocks that another style follows.
    before_another: usize,
    numbered: usize,
}

pub struct Document<'a> {
    pub paragraphs: Vec<Paragraph<'a>>,
    /// Around the text of each page.
    pages: Vec<Rect>,
    body_size: f32,
    body: Style,
    usage: HashMap<Style, Usage>,
    texts: HashMap<String, usize>,
    words: usize,
    largest: f32,
    usual_gap: f32,
}

fn is_lettered(word: &&Word) -> bool {
    word.text.contains(char::is_alphabetic)
}

fn length(word: &Word) -> usize {
    if word.text.is_ascii() { 1 } else { (word.text.matches(script::is_unspaced).count() / 2).max(1) }
}

impl<'a> Paragraph<'a> {
    fn of(reading: &'a Reading, page: usize, block: usize, body_size: f32) -> Self {
        let (own, words) = (&reading.blocks[block], &reading.words[reading.blocks[block].words.clone()]);
        let lines = &reading.lines[reading.lines.partition_point(|line| line.block < block)..];
        let lines = lines.iter().take_while(|line| line.block == block).map(|line| &reading.words[line.words.clone()]);
        let (size, lettered) = (usual_size(words), || words.iter().filter(is_lettered));
        let style = Style {
            step: (size / body_size).log(SAME_SIZE * noise(&words[0])).round() as i32,
            is_bold: most(lettered(), |word| word.style.bold),
            is_italic: most(lettered(), |word| word.style.italic),
            is_underlined: most(lettered(), |word| word.style.underlined),
            is_in_capitals: is_in_capitals(words),
            colour: words[words.len() / 2].style.colour,
        };
        let text = g6_page::joined(words.iter().take(MOST_WORDS));
        let (rect, numbering) = (around(words.iter().map(|word| word.rect)), Numbering::of(&text));
        Self {
            page,
            block,
            content: &own.content,
            words,
            lines: lines.collect(),
            labels_a_box: reading
                .fields
                .iter()
                .any(|field| field.placing == Placing::Boxed && field.label[0] == own.words.start),
            length: words.iter().map(length).sum(),
            text,
            rect,
            size,
            style,
            numbering,
        }
    }

    fn is_prose(&self) -> bool {
        matches!(self.content, Content::Paragraph(_))
    }

    fn is_short(&self) -> bool {
        self.length <= 2 * WORDS_OF_A_LINE
    }

    fn ends_with(&self, marks: &[char]) -> bool {
        self.words.iter().rfind(|word| !word.style.raised).is_some_and(|last| last.text.ends_with(marks))
    }

    fn begins_an_item(&self) -> bool {
        lists::is_mark(&self.words[0].text) && self.numbering.is_none()
    }
}

/// Named numbers. True is 1, and false 0.
#[derive(Default)]
struct Features(Vec<(&'static str, f32)>);

impl Features {
    fn add(&mut self, name: &'static str, value: impl Into<f32>) {
        self.0.push((name, value.into()));
    }
}

impl<'a> Document<'a> {
    pub fn of(pages: &'a [Reading], margins: &[Vec<Margin>]) -> Self {
        let prose = |page: &'a Reading| {
            let blocks = page.blocks.iter().filter(|block| matches!(block.content, Content::Paragraph(_)));
            blocks.flat_map(|block| &page.words[block.words.clone()])
        };
        let all = || pages.iter().flat_map(|page| &page.words);
        // Where there is hardly any prose, the tables show what the ordinary size is.
        let has_prose = pages.iter().flat_map(prose).count() * 4 > all().count();
        let body_size = if has_prose { usual_size(pages.iter().flat_map(prose)) } else { usual_size(all()) };

        let mut paragraphs = Vec::new();
        for (at, page) in pages.iter().enumerate() {
            let is_of_the_body = |&block: &usize| {
                !page.blocks[block].words.is_empty() && margins[at].iter().all(|own| own.block != block)
            };
            paragraphs.extend(
                (0..page.blocks.len()).filter(is_of_the_body).map(|block| Paragraph::of(page, at, block, body_size)),
            );
        }
        let (mut usage, mut texts) = (HashMap::<Style, Usage>::new(), HashMap::new());
        for (at, own) in paragraphs.iter().enumerate().filter(|(_, own)| own.is_prose() || !has_prose) {
            let usage = usage.entry(own.style).or_default();
            usage.words += own.length;
            usage.blocks += 1;
            usage.short_blocks += usize::from(own.is_short());
            usage.sentences += usize::from(own.ends_with(&['.', '。']));
            usage.before_another += usize::from(paragraphs.get(at + 1).is_some_and(|next| next.style != own.style));
            usage.numbered += usize::from(own.numbering.is_some());
            *texts.entry(own.text.clone()).or_default() += 1;
        }
        let commonest =
            paragraphs.iter().map(|own| own.style).max_by_key(|style| usage.get(style).map(|usage| usage.words));
        Self {
            pages: pages.iter().map(|page| around(page.words.iter().map(|word| word.rect))).collect(),
            body_size,
            body: commonest.unwrap_or_default(),
            words: usage.values().map(|usage| usage.words).sum(),
            largest: paragraphs.iter().filter(|own| own.is_prose()).map(|own| own.size).fold(0.0, f32::max),
            usual_gap: median(paragraphs.windows(2).filter_map(|two| gap(&two[0], &two[1])).collect()).unwrap_or(0.0)
                / body_size,
            paragraphs,
            usage,
            texts,
        }
    }

    /// Whether it is set as most of the text is.
    pub fn is_plain(&self, paragraph: &Paragraph) -> bool {
        paragraph.style == self.body
    }

    pub fn candidates(&self) -> impl Iterator<Item = usize> {
        (0..self.paragraphs.len()).filter(|&at| {
            let own = &self.paragraphs[at];
            own.is_prose()
                && !own.labels_a_box
                && own.length <= MOST_WORDS
                && own.lines.len() < MOST_LINES
                && own.text.chars().filter(|letter| letter.is_alphabetic()).nth(1).is_some()
                && !own.words.iter().any(|word| word.style.turned)
                && !g6_page::words::is_bullet(&own.words[0].text)
        })
    }

    pub fn features(&self, at: usize) -> Vec<(&'static str, f32)> {
        let (own, mut features) = (&self.paragraphs[at], Features::default());
        self.add_type(own, &mut features);
        add_text(own, &mut features);
        self.add_place(at, &mut features);
        self.add_neighbours(at, &mut features);
        self.add_usage(own, &mut features);
        features.0
    }

    fn add_type(&self, own: &Paragraph, to: &mut Features) {
        let lettered = || own.words.iter().filter(is_lettered);
        let [red, green, blue] = own.style.colour;
        to.add("size", own.size / self.body_size);
        to.add("size of the largest", own.size / self.largest);
        to.add("measured by a reader", !is_exact(&own.words[0]));
        to.add("bold", share(lettered(), |word| word.style.bold));
        to.add("italic", share(lettered(), |word| word.style.italic));
        to.add("underlined", share(lettered(), |word| word.style.underlined));
        to.add("linked", share(lettered(), |word| word.style.link.is_some()));
        to.add("capitals", own.style.is_in_capitals);
        to.add("other colour", own.style.colour != self.body.colour);
        to.add("lightness", red.min(green).min(blue));
        to.add("bold body", self.body.is_bold);
        to.add("body in capitals", self.body.is_in_capitals);
        to.add("the body's style", own.style == self.body);
    }

    fn add_place(&self, at: usize, to: &mut Features) {
        let (own, size) = (&self.paragraphs[at], self.body_size);
        let (page, before) = (self.pages[own.page], &self.paragraphs[..at]);
        let (left, right) = (own.rect.left - page.left, page.right - own.rect.right);
        to.add("indent", left as f32 / size);
        to.add("off centre", left.abs_diff(right) as f32 / size);
        to.add("width", own.rect.width() as f32 / size);
        to.add("width of the page", own.rect.width() as f32 / page.width().max(1) as f32);
        to.add("from the top", (own.rect.top - page.top) as f32 / size);
        to.add("from the foot", (page.bottom - own.rect.bottom) as f32 / size);
        to.add("on the first page", own.page == 0);
        to.add("blocks before", at.min(ROWS_IN_VIEW) as f32);
        let mut near = before.iter().rev().take(ROWS_IN_VIEW).take_while(|other| other.is_short());
        to.add("in the title's block", near.any(|other| other.size == self.largest && other.page == 0));
    }

    fn add_neighbours(&self, at: usize, to: &mut Features) {
        /// Stands for the measure of a neighbour that is not there.
        const NONE: f32 = -9.0;
        let (own, size) = (&self.paragraphs[at], self.body_size);
        let (before, after) = (self.paragraphs[..at].last(), self.paragraphs.get(at + 1));
        let (above, below) = (before.and_then(|before| gap(before, own)), after.and_then(|after| gap(own, after)));
        to.add("gap above", above.map_or(NONE, |gap| gap / size));
        to.add("gap below", below.map_or(NONE, |gap| gap / size));
        to.add("gap above, beyond the usual", above.map_or(NONE, |gap| gap / size - self.usual_gap));
        to.add("gap above, beyond that below", above.zip(below).map_or(NONE, |(above, below)| (above - below) / size));
        to.add("size before", before.map_or(NONE, |before| before.size / own.size));
        to.add("size after", after.map_or(NONE, |after| after.size / own.size));
        to.add("words before", before.map_or(NONE, |before| before.length as f32));
        to.add("words after", after.map_or(NONE, |after| after.length as f32));
        to.add("indent after", after.map_or(NONE, |after| (after.rect.left as f32 - own.rect.left as f32) / size));
        to.add("same style before", before.is_some_and(|before| before.style == own.style));
        to.add("same style after", after.is_some_and(|after| after.style == own.style));
        to.add("body after", after.is_some_and(|after| after.style == self.body && after.is_prose()));
        to.add(
            "heading's type after",
            after.is_some_and(|after| after.is_short() && after.style != self.body && after.size >= size),
        );
        to.add("bold after", after.is_some_and(|after| after.style.is_bold));
        to.add("sentence before", before.is_some_and(|before| before.ends_with(&['.', '?', '!', '。'])));
        to.add("colon before", before.is_some_and(|before| before.ends_with(&[':'])));
        to.add("no prose before", before.is_some_and(|before| !before.is_prose()));
        to.add("no prose after", after.is_some_and(|after| !after.is_prose()));
        to.add("item after", after.is_some_and(Paragraph::begins_an_item));
        to.add("small letter after", after.is_some_and(|after| after.text.starts_with(char::is_lowercase)));
        to.add(
            "like number beside",
            [before, after]
                .into_iter()
                .flatten()
                .any(|other| own.numbering.is_some() && other.numbering == own.numbering),
        );
        let next = self.paragraphs[at + 1..]
            .iter()
            .take(ROWS_IN_VIEW)
            .take_while(|other| other.is_short() && other.is_prose());
        to.add("short blocks after", next.count() as f32);
    }

    fn add_usage(&self, own: &Paragraph, to: &mut Features) {
        let usage = &self.usage[&own.style];
        let of_its_blocks = |count: usize| count as f32 / usage.blocks as f32;
        to.add("style's share of words", usage.words as f32 / self.words as f32);
        to.add("style's blocks", usage.blocks.min(ROWS_IN_VIEW) as f32);
        to.add("style's short blocks", of_its_blocks(usage.short_blocks));
        to.add("style's sentences", of_its_blocks(usage.sentences));
        to.add("style's blocks before another", of_its_blocks(usage.before_another));
        to.add("style's numbered blocks", of_its_blocks(usage.numbered));
        to.add("repeats", self.texts[&own.text].min(ROWS_IN_VIEW) as f32);
    }
}

fn add_text(own: &Paragraph, to: &mut Features) {
    let (text, words) = (own.text.as_str(), own.words);
    let long_words = words.iter().filter(|word| word.text.chars().count() > FEWEST_ALIKE);
    let pairs = own.lines.iter().flat_map(|line| line.windows(2));
    let gaps =
        pairs.skip(usize::from(lists::is_a_counter(&words[0].text))).map(|two| two[0].gap_to(&two[1]) / own.size);
    to.add("words", own.length as f32);
    to.add("lines", own.lines.len() as f32);
    to.add("unwrapped lines", own.content.passage().map_or(0, |passage| passage.to_string().lines().count()) as f32);
    to.add("widest blank", gaps.fold(0.0, f32::max));
    to.add("capitalised words", 1.0 - share(long_words, |word| word.text.starts_with(char::is_lowercase)));
    to.add("starts small", text.starts_with(char::is_lowercase));
    to.add("starts with a sign", !text.starts_with(char::is_alphanumeric));
    to.add("digits", share(text.chars().skip_while(|own| !own.is_alphabetic()), char::is_numeric));
    to.add("letters", share(text.chars(), char::is_alphabetic));
    to.add("commas", text.matches(',').count() as f32);
    to.add("full stop", own.ends_with(&['.', '。']));
    to.add("colon", own.ends_with(&[':']));
    to.add("question", own.ends_with(&['?']));
    to.add("breaks off", own.ends_with(&[',', ';', '-']));
    to.add("ends with a number", text.ends_with(char::is_numeric));
    to.add("inner colon", text.contains(": "));
    to.add("inner sentence", pattern!(r"[a-z]{2}\. ").is_match(text));
    to.add("item", own.begins_an_item());
    to.add("number's depth", own.numbering.map_or(0, Numbering::depth) as f32);
    to.add("money", words.iter().any(|word| word.text.contains(char::is_numeric) && value::is_money(&word.text)));
    to.add("year", words.iter().any(|word| value::is_year(word.text.trim_end_matches([',', '.']))));
    to.add("address", text.contains('@') || text.contains("www.") || text.contains("://"));
    to.add("formula", text.contains(['=', '_', '{', '∑', '≤', '≥', '∈']));
    to.add(
        "caption",
        pattern!(r"(?i)^(fig(ure|\.)|tab(le|elle|\.)|exhibit|chart|abb(ildung|\.)|listing|algorithm) ?[\dA-Z][\d.:-]")
            .is_match(text),
    );
    to.add(
        "usual section",
        pattern!(r"(?i)^(abstract|references|bibliography|acknowledge?ments?|(table of )?contents)$").is_match(text),
    );
}

/// From one block down to the next, in pixels. Nothing where that is on another page or in another column.
fn gap(above: &Paragraph, below: &Paragraph) -> Option<f32> {
    (above.page == below.page && above.rect.top < below.rect.top)
        .then_some(below.rect.top as f32 - above.rect.bottom as f32)
}
