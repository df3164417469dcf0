use super::*;
use g6_page::markdown;
use g6_page::{Word, typed};

fn laid_out(page: &str) -> String {
    markdown::of(&arrange(typed(page).into()).blocks)
}

#[test]
fn an_open_table_keeps_its_empty_cells() {
    let page = "\
Goods          Stock     Ordered     Price
Desk lamp      12                    48.50
Office chair             7           310.00
Cable          130       25          9.99";
    let rows = [
        "| Goods | Stock | Ordered | Price |",
        "|---|---|---|---|",
        "| Desk lamp | 12 |  | 48.50 |",
        "| Office chair |  | 7 | 310.00 |",
        "| Cable | 130 | 25 | 9.99 |",
    ];
    assert_eq!(laid_out(page), rows.join("\n"));
}

#[test]
fn columns_of_prose_are_read_one_after_the_other() {
    let page = "\
The committee met on the first day      should pay less in winter, when the
of the month and did not reach any      berths stand empty, while some of
decision about the new harbour fees     them wanted one plain rate for the
although most of its members held       whole year and for each of the boats
that all of the smaller boats there     that ever come into the old port.";
    let (left, right): (Vec<&str>, Vec<&str>) = page.lines().map(|line| line.split_at(38)).unzip();
    let expected = [left, right].concat().join(" ");
    assert_eq!(laid_out(page), expected.split_whitespace().collect::<Vec<_>>().join(" "));
    let ended = laid_out(&page.replace("boats there ", "boats there."));
    assert!(ended.contains("boats there.\n\nshould pay"), "{ended}");
}

#[test]
fn a_row_just_below_a_form_s_field_stays_whole() {
    let page = "\
Order          197
Receipt        CS029
Cashier        Front desk
Date           2026-03-14";
    let [left, top, right, bottom] = [130, 0, 280, 24];
    let edges = [
        [left, top, right, top],
        [left, bottom, right, bottom],
        [left, top, left, bottom],
        [right, top, right, bottom],
    ];
    let reading = arrange(Marks { rules: edges.map(Rect::from).into(), ..typed(page).into() });
    assert_eq!(reading.text(), "Order 197\nReceipt CS029\nCashier Front desk\nDate 2026-03-14");
}

#[test]
fn the_edges_of_a_form_s_fields_part_its_rows() {
    let page = "\
Shop name       Quay Stores
Time zone       Lisbon

Items           25

Opened          2026-03-14";
    let words = typed(page);
    let edge_under = |word: &g6_page::Word| Rect::new(word.rect.left - 4, word.rect.bottom, 900, word.rect.bottom);
    let values = words.iter().filter(|word| ["Quay", "Lisbon", "25"].contains(&word.text.as_str()));
    let reading = arrange(Marks { rules: values.map(edge_under).collect(), ..typed(page).into() });
    let text = markdown::of(&reading.blocks);
    assert!(text.contains("| Shop name | Quay Stores |"), "{text}");
}

#[test]
fn no_word_is_lost_or_repeated_on_any_page() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..200 {
        let mut page = String::new();
        for number in 0..random.usize(..80) {
            page += &format!("w{number}{}", [" ", " ", "  ", "       ", "\n", "\n\n", "\n    "][random.usize(..7)]);
        }
        let text = laid_out(&page);
        let mut found: Vec<&str> =
            text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.starts_with('w')).collect();
        found.sort_by_key(|word| word[1..].parse::<usize>().unwrap());
        assert!(found.into_iter().eq(page.split_whitespace()), "{page}\n{text}");
    }
}

#[test]
fn a_large_first_letter_belongs_to_its_word() {
    let with_initial = |letter: &str, page: &str| {
        let mut words = typed(page);
        words.push(Word::new(letter.into(), 1.0, Rect::new(0, 0, 36, 46), 50.0));
        arrange(words.into()).text()
    };
    let rest = "\n    ver more boats came in\nand the old harbour grew";
    assert_eq!(with_initial("O", &format!("    ver the years{rest}")).lines().next(), Some("Over the years"));
    assert_eq!(with_initial("A", &format!("     long time ago{rest}")).lines().next(), Some("A long time ago"));
    assert!(!with_initial("S", "    support desk\n    see you at noon").contains("Ssupport"));
}

#[test]
fn notes_that_are_numbered_without_points_keep_their_lines() {
    let page = "\
1 Harbour Board. The yearly report, at https://
example.org/report and in the town's library.
2 Port Office. Fees and charges for small boats.
3 Minutes of the meeting about the north pier.";
    assert_eq!(laid_out(page), page.replace("://\n", "://"));
}

#[test]
fn a_sentence_runs_on_though_a_reader_measures_its_lines_unevenly() {
    let page = "the committee met on the first day of the\nmonth and came to no answer on our new\nfees.";
    let mut words = typed(page);
    words.iter_mut().filter(|word| word.rect.top == 26).for_each(|word| word.size = 14.0);
    assert_eq!(markdown::of(&arrange(words.into()).blocks), page.replace('\n', " "));
}

#[test]
fn the_wide_spaces_of_justified_lines_make_no_table() {
    let page = "\
members    agreed    that
smaller    vessels    pay
a lower rate in the cold.";
    let mut words = typed(page);
    words.iter_mut().for_each(|word| word.rect.left -= word.rect.left % 10);
    assert_eq!(
        markdown::of(&arrange(words.into()).blocks),
        "members agreed that smaller vessels pay a lower rate in the cold."
    );
}

#[test]
fn a_list_keeps_its_items_and_their_nesting() {
    let page = "\
▶ open two depots in the north of the county
   ▶ hire a manager who knows the ferry trade
      1. Advertise
   ▶ rent a yard
▶ keep prices level";
    let list = "\
- open two depots in the north of the county
  - hire a manager who knows the ferry trade
    1. Advertise
  - rent a yard
- keep prices level";
    assert_eq!(laid_out(page), list);
}

#[test]
fn a_narrow_column_s_sentences_run_on_before_a_name_or_a_number() {
    let page = "\
The council met again on
Tuesday and then agreed to
rebuild the pier for about
4.2 million over the next
three or four years.";
    assert_eq!(laid_out(page), page.replace('\n', " "));
}

#[test]
fn amounts_stay_with_their_labels_though_they_are_spaced_differently() {
    let mut words = typed("Sub total        21.00\nService tax       1.26\nRounding          0.01");
    for word in words.iter_mut().filter(|word| word.rect.left > 150) {
        let sag = word.rect.top / 6;
        word.rect = Rect { top: word.rect.top + sag, bottom: word.rect.bottom + sag, ..word.rect };
    }
    assert_eq!(arrange(words.into()).text(), "Sub total 21.00\nService tax 1.26\nRounding 0.01");
}

#[test]
fn a_typeset_listing_is_code_though_its_words_are_centred_in_their_places() {
    let listing =
        "def average(values):\n    total = sum(values)\n    for item in values:\n        print(item)\n    return total";
    let mut words = typed(listing);
    for word in &mut words {
        let (end, length) = (word.rect.right / 10 * 10, word.text.len() as u32);
        word.rect = Rect { left: end - length * 10 + 1, right: end - 1, ..word.rect };
        word.certainty = g6_page::Certainty::Exact;
    }
    assert_eq!(markdown::of(&arrange(words.into()).blocks), format!("```\n{listing}\n```"));
}

#[test]
fn columns_are_parted_at_a_gutter_as_narrow_as_a_wide_space() {
    let left = [
        "The committee met on the first day",
        "of the month and did not reach any",
        "decision about the new harbour fees",
        "although most of its members held",
        "that all of the smaller boats there",
    ];
    let right = [
        "should pay less in winter, when the",
        "berths stand empty, while some of",
        "them wanted one plain rate for the",
        "whole year and for each of the boats",
        "that ever come into the old port.",
    ];
    let mut words = typed(&left.join("\n"));
    let shifted = |word: Word| Word {
        rect: Rect { left: word.rect.left + 365, right: word.rect.right + 365, ..word.rect },
        ..word
    };
    words.extend(typed(&right.join("\n")).into_iter().map(shifted));
    assert_eq!(markdown::of(&arrange(words.into()).blocks), [left, right].concat().join(" "));
}

#[test]
fn cells_that_stand_midway_beside_a_wrapped_one_are_one_row_with_it() {
    let line = |text: &str, top: u32| {
        let lowered = move |word: Word| {
            let rect = Rect { top, bottom: top + word.rect.height(), ..word.rect };
            Word { rect, place: rect, ..word }
        };
        typed(text).into_iter().map(lowered)
    };
    let lines = [
        ("Date         Details                   Amount", 0),
        ("             Rent for the yard,", 32),
        ("02.03.2026                             410.00", 44),
        ("             March and April", 56),
        ("04.03.2026   Water                      18.20", 88),
        ("05.03.2026   Light                      31.05", 120),
        ("             Repair of the gate,", 152),
        ("09.03.2026                              75.00", 164),
        ("             North side", 176),
    ];
    let words: Vec<Word> = lines.into_iter().flat_map(|(text, top)| line(text, top)).collect();
    let expected = [
        "| Date | Details | Amount |\n|---|---|---|",
        "| 02.03.2026 | Rent for the yard, March and April | 410.00 |",
        "| 04.03.2026 | Water | 18.20 |\n| 05.03.2026 | Light | 31.05 |",
        "| 09.03.2026 | Repair of the gate, North side | 75.00 |",
    ];
    assert_eq!(markdown::of(&arrange(words.into()).blocks), expected.join("\n"));
}

#[test]
fn bold_headings_begin_a_table_close_under_other_columns() {
    let mut words = typed(
        "                              No.          2207
                              On           30.06.2026
Work                 h              At           Amount
Bookkeeping          10             65.00        650.00",
    );
    words[4..8].iter_mut().for_each(|word| word.style.bold = true);
    let text = markdown::of(&arrange(words.into()).blocks);
    assert!(text.contains("\n\n| Work | h | At | Amount |\n|---|---|---|---|\n| Bookkeeping | 10 |"), "{text}");
}

#[test]
fn a_line_in_another_script_is_no_page_number() {
    let mut reading = arrange(typed("Итого 240\n\n\n\n\n\nPaid in full").into());
    (reading.page, reading.size) = (1, Some(g6_page::Size::new(600, 800)));
    assert!(!super::join_pages(&mut [reading], 0, super::Furniture::Once));
}

#[test]
fn what_only_lines_up_is_no_table_and_says_why() {
    for (page, reason) in [
        ("[Ames19]    Fees for small boats\n[Birch21]   The north pier\n[Cole22]    Tides of the bay", "a list"),
        ("Purpose              2\nFees                 2\nRepairs              5", "a table of contents"),
        ("To:       The board\nFrom:     The clerk\nAbout:    Winter fees", "labels with their values"),
        ("h     = 2 cos t     (1)\nu     = 4 sin t     (2)", "a formula"),
        ("Ames               Birch\names@example.org   birch@example.org", "authors"),
        ("150    135\n       118\n100    92\n       68\n50     41", "a chart's scale"),
    ] {
        let reading = arrange(typed(page).into());
        assert_eq!((reading.tables().count(), &reading.blocks[0].reasons[..]), (0, &[reason][..]), "{page}");
    }
}

#[test]
fn a_debit_under_a_credit_is_another_row_though_it_has_no_date() {
    let page = "\
Date         Details       Out       In        Balance
02.03.2026   Refund                  20.00
             Water         18.20               401.80
03.03.2026   Light         31.05               370.75";
    assert!(laid_out(page).contains("| Refund |  | 20.00 |  |\n|  | Water | 18.20 |  | 401.80 |"));
}

#[test]
fn scattered_words_and_rules_lose_no_word() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..300 {
        let mut marks = Marks::default();
        for _ in 0..random.usize(..60) {
            let (left, top, size) = (random.u32(..12) * 45, random.u32(..14) * 22, random.u32(1..30));
            let text = ["Tea", "and", "4.20", "1.", "•", "Sum:", "7", "150"][random.usize(..8)];
            let rect = Rect::new(left, top, left + random.u32(..60), top + size);
            marks.words.push(Word::new(text.into(), 1.0, rect, size as f32));
        }
        for _ in 0..random.usize(..16) {
            let (x, y, length) = (random.u32(..6) * 90, random.u32(..7) * 44, random.u32(..7) * 90);
            marks.rules.push(if random.bool() {
                Rect::new(x, y, x + length, y)
            } else {
                Rect::new(x, y, x, y + length)
            });
        }
        marks.figures.extend(random.bool().then(|| Rect::new(90, 44, 300, 200)));
        let (count, mut pages) = (marks.words.len(), [arrange(marks)]);
        join_pages(&mut pages, 0, Furniture::Once);
        assert_eq!(pages[0].words.len(), count);
    }
}
