//! The reference documents: recorded marks beside what they must give.

use std::path::PathBuf;

use g6_layout::{Furniture, arrange_parts, join_pages};
use g6_page::{Content, Marks, Reading, Recording, Rect, joined, markdown};

fn documents() -> Vec<(PathBuf, Vec<Recording>)> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/pages")).unwrap();
    let mut paths: Vec<PathBuf> =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "jsonl").collect();
    paths.sort();
    assert!(paths.len() >= 13);
    let pages = |path: &PathBuf| {
        std::fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    paths.into_iter().map(|path| (path.clone(), pages(&path))).collect()
}

fn laid_out(recordings: Vec<Recording>) -> Vec<Reading> {
    let page = |(page, Recording { size, parts })| {
        arrange_parts(parts, Reading { page, size: Some(size), ..Reading::default() })
    };
    let mut pages: Vec<Reading> = (1..).zip(recordings).map(page).collect();
    join_pages(&mut pages, 0, Furniture::Once);
    pages
}

/// Its Markdown, and then its fields and its charts' values.
fn shown(page: &Reading) -> String {
    let text = |words: &mut dyn Iterator<Item = usize>| joined(words.map(|word| &page.words[word]));
    let mut lines = vec![
        format!("<!-- page {} -->", page.page),
        markdown::of(page.blocks.iter().filter(|block| !block.is_furniture)),
    ];
    for field in &page.fields {
        let (label, value) = (text(&mut field.label.iter().copied()), text(&mut field.value.concat().into_iter()));
        lines.push(format!("<!-- field {label:?} is {value:?} -->"));
    }
    for category in page.charts.iter().flat_map(|chart| &chart.categories) {
        let values = text(&mut category.values.iter().flat_map(|value| value.words.clone()));
        lines.push(format!("<!-- category {:?} has {values:?} -->", text(&mut category.name.clone())));
    }
    lines.join("\n") + "\n"
}

#[test]
fn each_document_gives_its_markdown_fields_and_charts() {
    for (path, pages) in documents() {
        let found: String = laid_out(pages).iter().map(shown).collect();
        insta::with_settings!({ snapshot_path => "../pages", prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), found);
        });
    }
}

/// Each block's kind and its number of words, and for a table the number in each cell.
fn structure(pages: Vec<Recording>) -> Vec<String> {
    let shape = |block: g6_page::Block| match &block.content {
        Content::Table(table) => {
            let counts = |row: &Vec<g6_page::Cell>| row.iter().map(|cell| cell.words.len()).collect::<Vec<_>>();
            format!("{:?}", table.rows.iter().map(counts).collect::<Vec<_>>())
        }
        other => format!("{} {}", other.kind(), block.words.len()),
    };
    laid_out(pages).into_iter().flat_map(|page| page.blocks).map(shape).collect()
}

#[track_caller]
fn assert_keeps_the_structure(change: impl Fn(&mut Marks, &mut fastrand::Rng)) {
    let mut broken = Vec::new();
    for (seed, (path, pages)) in (0..).zip(documents()) {
        let mut changed = pages.clone();
        changed
            .iter_mut()
            .flat_map(|page| &mut page.parts)
            .for_each(|marks| change(marks, &mut fastrand::Rng::with_seed(seed)));
        let (before, after) = (structure(pages), structure(changed));
        broken.extend((before != after).then(|| format!("{}: {before:?} became {after:?}", path.display())));
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

/// Tick boxes and round bullets are no text, and stay.
fn respell(marks: &mut Marks, mut spell: impl FnMut(&str) -> String) {
    marks
        .words
        .iter_mut()
        .filter(|word| !word.text.starts_with('[') && word.text != "o")
        .for_each(|word| word.text = spell(&word.text));
}

#[test]
fn a_shift_and_a_scale_change_nothing() {
    assert_keeps_the_structure(|marks, chance| {
        let (scale, across, down) = (1.0 + 2.5 * chance.f64(), chance.f64() * 900.0, chance.f64() * 900.0);
        let words = marks.words.iter_mut().flat_map(|word| {
            word.size *= scale as f32;
            [&mut word.rect]
        });
        let pictures = marks.pictures.iter_mut().map(|picture| &mut picture.rect);
        for rect in words.chain(&mut marks.rules).chain(&mut marks.pane_edges).chain(&mut marks.figures).chain(pictures)
        {
            *rect =
                Rect::from(rect.area().scaled(scale, scale).shifted(across, down).0.map(|edge| edge.round() as u32));
        }
    });
}

#[test]
fn other_amounts_change_nothing() {
    assert_keeps_the_structure(|marks, chance| {
        let mut other = |digit: char| if digit.is_ascii_digit() { chance.char('1'..='9') } else { digit };
        respell(marks, |text| {
            if g6_page::value::is_money(text) { text.chars().map(&mut other).collect() } else { text.into() }
        });
    });
}

#[test]
fn decimal_commas_change_nothing() {
    let swapped = |text: &str| text.replace(',', "_").replace('.', ",").replace('_', ".");
    assert_keeps_the_structure(|marks, _| {
        respell(marks, |text| if g6_page::value::is_money(text) { swapped(text) } else { text.into() })
    });
}

#[test]
fn small_letters_change_nothing() {
    assert_keeps_the_structure(|marks, _| respell(marks, str::to_lowercase));
}

#[test]
fn capitals_change_nothing() {
    assert_keeps_the_structure(|marks, _| respell(marks, str::to_uppercase));
}
