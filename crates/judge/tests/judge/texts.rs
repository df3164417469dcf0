//! A copy, a labelled line and a paraphrase.

use g6_judge::Case;
use g6_judge::Verdict::{Confirmed as Yes, Contradicted as No, Unconfirmed as Open};

use crate::support::{typed_pages, verdicts};

const PAGE: &str = "\
The tenant pays the rent on the first day of each month.

                   2025        2024
Revenue            12,354      13,388
Cost of sales      6,965       7,417
Gross profit       5,389       5,971";

const BILL: &str = "\
Hinges 2@7.75      15.50
Previous balance   310.00
Sub total          23.50
Tax                1.88
Total              25.38";

#[test]
fn a_year_in_a_table_s_row_is_not_confirmed_by_a_heading_of_the_page() {
    let text = "| Post | From | To |\n|-|-|-|\n| Cook | 2025 | |\n| Baker | 2024 | 2025 |";
    assert_eq!(verdicts(g6_judge::text::judge(text, &Case::of(&typed_pages(PAGE))).judgement), [Open; 3]);
}

#[test]
fn a_row_that_is_quoted_after_a_colon_is_a_copy() {
    let page = typed_pages(
        "\
Date          Payee      Amount     Balance
2026-03-02    Salary     2100.00    3095.20
2026-03-04    Rent       -850.00    2245.20",
    );
    let judged = g6_judge::text::judge("The rent: 2026-03-04 Rent -850.00 2245.20", &Case::of(&page));
    assert_eq!(verdicts(judged.judgement), [Yes; 3]);
}

#[test]
fn a_text_is_checked_for_what_it_is() {
    for (text, expected) in [
        ("Revenue 12,354 13,388", vec![Yes, Yes]),
        ("Revenue 13,388 12,354", vec![No, No]),
        ("Revenue was 12,354.", vec![Yes]),
        ("Revenue was 13,388.", vec![Open]),
        ("Revenue in 2024 was 13,388.", vec![Open, Yes]),
        ("Revenue in 2024 was 12,354.", vec![Open, Open]),
        ("Revenue fell by 1,034 against the year before.", vec![Open]),
        ("Gross profit was 43.6% of revenue.", vec![Open]),
        ("**Grand total:** 25.38", vec![Yes]),
        ("Total: 23.50", vec![No]),
        ("The total is 25.83.", vec![No]),
        ("The total is 25.", vec![Open]),
        ("The total is 23.50, before tax.", vec![Open]),
        ("Less the hinges at 15.50, the total is 9.88.", vec![Open, Open]),
        ("Balance 310.00", vec![Open]),
        ("Refund 25.38", vec![Open]),
        ("Hinges 2@7.75 15.50", vec![Yes, Yes]),
        ("Hinges 2@7.95 15.50", vec![No, Yes]),
        ("The tenant pays the rent on the first day of each year.", vec![No]),
        ("Our tenant pays the rent on the first day of each month.", vec![No]),
        ("The tenant pays the deposit on the first day of each month.", vec![No]),
    ] {
        assert_eq!(
            verdicts(g6_judge::text::judge(text, &Case::of(&typed_pages(&format!("{PAGE}\u{c}{BILL}")))).judgement),
            expected,
            "{text}"
        );
    }
}

#[test]
fn a_copied_table_confirms_no_value_in_another_column_and_no_row_twice() {
    let page = typed_pages(
        "\
Depot        How late did the parcels arrive?
             Very late     A bit late     Punctual
Leeds        41            207            1930
Cardiff      58            164            2215",
    );
    let of = |header: &str, rows: &str| {
        let text = format!("| Depot | {header} |\n|-|-|-|-|\n{rows}");
        verdicts(g6_judge::text::judge(&text, &Case::of(&page)).judgement)
    };
    let confirmed = |verdicts: Vec<_>| verdicts.into_iter().filter(|own| *own == Yes).count();
    let (header, row) = ("Very late | A bit late | Punctual", "| Leeds | 41 | 207 | 1930 |\n");
    assert_eq!(of(header, row), [Yes; 3]);
    assert!(confirmed(of(header, "| Leeds | 41 | 1930 | 207 |")) <= 1);
    assert!(confirmed(of("Very late | Punctual | A bit late", row)) <= 1);
    assert_eq!(confirmed(of(header, &row.repeat(2))), 3);
}

#[test]
fn a_signed_column_is_no_copy_of_the_withdrawals() {
    let page = typed_pages(
        "\
Date          Payee      Withdrawals    Deposits
2026-03-02    Salary                    2100.00
2026-03-04    Rent       850.00
2026-03-05    Water      31.00",
    );
    let of = |amount: &str| {
        let text = format!("| Date | Amount |\n|-|-|\n| 2026-03-04 | {amount} |");
        verdicts(g6_judge::text::judge(&text, &Case::of(&page)).judgement)[1]
    };
    assert_eq!(of("-850.00"), Yes);
    assert_ne!(of("850.00"), Yes);
}

#[test]
fn a_line_amid_a_copy_of_pixels_is_not_confirmed_under_another_label() {
    let mut page = typed_pages("Subtotal      21.00\nTax           1.68\nTip           3.00\nTotal         25.68");
    let words = &mut std::sync::Arc::make_mut(&mut page[0]).words;
    words.iter_mut().for_each(|word| word.certainty = g6_page::Certainty::Sure);
    let judged = g6_judge::text::judge("Subtotal: 21.00\nTax: 1.68\nTotal: 3.00\nTip: 25.68", &Case::of(&page));
    assert_eq!(verdicts(judged.judgement), [Yes, Yes, No, No]);
}
