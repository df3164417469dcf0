//! Statements as the banks of several countries print them, and their proofs.

use g6_judge::{Entry, Ledger, Rule};
use g6_page::value::Value;
use rust_decimal::Decimal;

use crate::support::typed_pages;

const GERMAN_SIDES: &str = "\
Kontoauszug 3/2026

Datum         Erläuterung                              Soll        Haben
              Kontostand am 27.02.2026, Auszug 2                1.234,56
02.03.2026    Strom                                  -45,10
05.03.2026    Lohn                                              2.150,00
19.03.2026    Miete                               -1.200,00
              Kontostand am 31.03.2026 um 20 Uhr                2.139,46";

const GERMAN_LETTERS: &str = "\
Kontoauszug 3/2026

Tag       Wert      Vorgang                               Betrag
                    alter Kontostand vom 27.02.2026   1.234,56 H
02.03.    02.03.    Strom                                45,10 S
05.03.    05.03.    Lohn                              2.150,00 H
19.03.    19.03.    Miete                             1.200,00 S
                    neuer Kontostand vom 31.03.2026   2.139,46 H";

const FRENCH_OVERDRAWN: &str = "\
Relevé de compte du 28 février 2026 au 31 mars 2026

Date     Nature des opérations            Valeur       Débit      Crédit
         Solde débiteur au 28.02.2026                 120,00
02.03    Prélèvement électricité          02.03        45,10
05.03    Virement salaire                 05.03                 2.150,00
19.03    Loyer                            19.03     1.200,00
         Total des opérations                       1.245,10    2.150,00
         Solde créditeur au 31.03.2026                            784,90";

const BRITISH: &str = "\
Your statement, 1 March to 31 March 2026

Date         Details                     Paid out     Paid in      Balance
28 Feb 26    Balance brought forward                              1,234.56
02 Mar 26    Example Power                  45.10                 1,189.46
05 Mar 26    Wages                                   2,150.00     3,339.46
19 Mar 26    Rent                        1,200.00                 2,139.46
31 Mar 26    Balance carried forward                              2,139.46";

const INDIAN: &str = "\
Account statement, 01-03-2026 to 31-03-2026
Opening balance    1,23,456.78
Closing balance    1,24,361.68


Date          Particulars          Amount            Balance
02-03-2026    Power             45.10(Dr)    1,23,411.68(Cr)
05-03-2026    Salary         2,150.00(Cr)    1,25,561.68(Cr)
19-03-2026    Rent           1,200.00(Dr)    1,24,361.68(Cr)";

const AMERICAN_UNSIGNED: &str = "\
Statement period February 28, 2026 through March 31, 2026
Beginning balance    $1,234.56
Ending balance       $2,139.46


Date    Description       Amount     Balance
3/2     Power              45.10    1,189.46
3/5     Payroll         2,150.00    3,339.46
3/19    Rent            1,200.00    2,139.46";

const CARD: &str = "\
Credit card statement, 31 March 2026

Date        Description                          Amount
            Balance from previous statement    3,000.00
2 March     Example Power                         45.10
5 March     Payment, thank you              2,150.00 CR
19 March    Example Travel                     1,200.00
            New balance                        2,095.10";

const ALL: [&str; 7] = [GERMAN_SIDES, GERMAN_LETTERS, FRENCH_OVERDRAWN, BRITISH, INDIAN, AMERICAN_UNSIGNED, CARD];

fn ledgers(pages: &str) -> Vec<Ledger> {
    g6_judge::sheets(&typed_pages(pages)).ledgers
}

fn doubts(rows: &[Vec<Entry>]) -> usize {
    rows.iter().flatten().filter(|cell| cell.doubt.is_some()).count()
}

fn without_the_row_of(page: &str, amount: &str) -> String {
    page.lines().filter(|line| !line.contains(amount)).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_country_s_statement_is_proved_and_has_a_real_date_in_every_row() {
    for page in ALL {
        let [ledger] = &ledgers(page)[..] else { panic!("not one ledger:\n{page}") };
        let day = |row: &Vec<Entry>| match &row[0].value {
            Some(Value::Date(date)) => date.to_string(),
            _ => row[0].printed.clone(),
        };
        let days: Vec<String> = ledger.sheet.rows.iter().map(day).filter(|day| day != "2026-02-28").collect();
        assert_eq!(days, ["2026-03-02", "2026-03-05", "2026-03-19"], "{page}");
        assert!(ledger.sums.iter().any(|sum| sum.rule == Rule::Statement && sum.holds), "{}\n{page}", ledger.proof);
        assert_eq!(doubts(&ledger.sheet.rows), 0, "{page}");
    }
}

#[test]
fn a_missing_row_is_missed_by_its_amount() {
    for page in ALL {
        let short = ["45.10", " 45,10", "-45,10"]
            .into_iter()
            .fold(page.to_owned(), |page, amount| without_the_row_of(&page, amount));
        let [ledger] = &ledgers(&short)[..] else { panic!("not one ledger:\n{short}") };
        let is_off_by_it = |sum: &g6_judge::Sum| (sum.expected - sum.found).abs() == Decimal::new(4510, 2);
        assert!(ledger.sums.iter().any(is_off_by_it) && doubts(&ledger.sheet.rows) > 0, "{}\n{short}", ledger.proof);
    }
}

#[test]
fn amounts_with_no_sign_get_the_one_that_leads_to_their_balance() {
    let amount = |row: &Vec<Entry>| match &row[2].value {
        Some(Value::Amount(amount)) => amount.signed().to_string(),
        _ => String::new(),
    };
    let amounts: Vec<String> = ledgers(AMERICAN_UNSIGNED)[0].sheet.rows.iter().map(amount).collect();
    assert_eq!(amounts, ["-45.10", "2150.00", "-1200.00"]);
}

#[test]
fn more_wrong_rows_never_mean_fewer_doubts() {
    let (mut page, mut before) = (BRITISH.to_owned(), 0);
    for (right, wrong) in [("45.10", "54.10"), ("2,150.00", "2,510.00"), ("1,200.00", "1,700.00")] {
        page = page.replace(right, wrong);
        let now = doubts(&ledgers(&page)[0].sheet.rows);
        assert!(now > before, "{page}");
        before = now;
    }
}

#[test]
fn each_account_has_its_own_ledger() {
    let second = BRITISH
        .replace("1,234.56", "5,234.56")
        .replace("1,189", "5,189")
        .replace("3,339", "7,339")
        .replace("2,139", "6,139");
    let proofs: Vec<String> =
        ledgers(&format!("{BRITISH}\u{c}{second}")).into_iter().map(|ledger| ledger.proof).collect();
    assert!(
        matches!(&proofs[..], [one, other] if one.ends_with("of 2139.46.") && other.ends_with("of 6139.46.")),
        "{proofs:?}"
    );
}

#[test]
fn a_statement_that_cannot_be_proved_says_so() {
    let no_balances = without_the_row_of(CARD, "alance");
    assert!(ledgers(&no_balances)[0].sheet.rows[0][0].doubt.as_ref().unwrap().contains("not proved"));

    let strange = "Account statement\n\n\
                   Date          What       Plan      Fund      Rest\n\
                   2026-03-02    Power     45.10     12.00      7.15\n\
                   2026-03-05    Water     18.20     31.50      9.40\n\
                   2026-03-19    Light     31.05     16.75      2.95";
    let found = g6_judge::sheets(&typed_pages(strange));
    assert!(found.ledgers.is_empty() && found.tables[0].rows[0][0].doubt.as_ref().unwrap().contains("not proved"));
}
