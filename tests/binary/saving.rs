//! `save_tables`, `save_records`, and the search of a folder.

use calamine::{Data, Reader, Xlsx};

use crate::support::*;

fn rows(reply: &Reply) -> Vec<Vec<Data>> {
    let mut workbook: Xlsx<_> = calamine::open_workbook(reply.result()["artifact"]["path"].as_str().unwrap()).unwrap();
    workbook.worksheet_range_at(0).unwrap().unwrap().rows().map(<[Data]>::to_vec).collect()
}

fn table(rows: &[[&str; 4]]) -> String {
    let cell = |row: usize, column: usize, text: &str| {
        format!("BT /F 10 Tf {} {} Td ({text}) Tj ET\n", 72 + 120 * column, 720 - 18 * row)
    };
    rows.iter()
        .enumerate()
        .flat_map(|(row, cells)| cells.iter().enumerate().map(move |(column, text)| cell(row, column, text)))
        .collect()
}

#[tokio::test]
async fn a_statement_becomes_one_typed_worksheet_with_its_misprint_doubted() {
    let header = ["Date", "Reference", "Amount", "Balance"];
    let first = [
        header,
        ["2026-03-02", "0041", "-20.00", "980.00"],
        ["2026-03-03", "=A1", "-5.50", "974.50"],
        ["2026-03-04", "0043", "25.50", "1,000.00"],
    ];
    let second = [header, ["2026-03-05", "0044", "-1.00", "999.00"], ["2026-03-06", "0045", "-9.00", "900.00"]];
    let (server, file) = (Server::bare().await, pdf::of(&[table(&first), table(&second)]));
    let reply = server.on("ctx_vision.save_tables", &file, json!({"name": "march.xlsx"})).await;
    let saved = rows(&reply);
    assert_eq!((saved.len(), &reply.result()["doubts"]), (6, &json!(1)));
    assert_eq!(saved[1][1..], [Data::String("0041".into()), Data::Float(-20.0), Data::Float(980.0)]);
    assert!(matches!(saved[1][0], Data::DateTime(_)) && saved[2][1] == "=A1");
    server.on("ctx_vision.save_tables", &file, json!({"name": "march.xlsx"})).await.says("overwrite");
}

async fn with_bills() -> Server {
    let server = Server::bare().await;
    server
        .write("work/bills/a.pdf", pdf::saying(&["Invoice number: 17\nSubtotal 1.000,00\nVAT 234,50\nTotal 1.234,50"]));
    server.write("work/bills/broken.pdf", "%PDF-1.7\n");
    server.write("work/bills/old/c.pdf", pdf::saying(&["Invoice number: 18\nTotal 11,234.50"]));
    server
}

#[tokio::test]
async fn the_command_names_a_duplicate_that_its_workbook_marks() {
    let server = with_bills().await;
    server.write("work/bills/b.pdf", std::fs::read(server.path("work/bills/a.pdf")).unwrap());
    let ran = server.run(&["data", "bills", "--xlsx", "bills.xlsx"]);
    assert!(ran.err.lines().any(|line| line.contains("b.pdf: ") && line.contains("duplicate of")), "{}", ran.err);
}

#[tokio::test]
async fn the_command_s_workbook_has_a_row_for_a_file_that_is_no_document() {
    let server = with_bills().await;
    server.write("work/bills/letter.docx", "PK");
    server.run(&["data", "bills", "--xlsx", "bills.xlsx"]);
    let mut workbook = calamine::open_workbook_auto(server.path("work/bills.xlsx")).unwrap();
    let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
    assert!(sheet.rows().next_back().unwrap()[0].to_string().ends_with("letter.docx"), "{sheet:?}");
}

#[tokio::test]
async fn each_document_of_a_folder_has_its_row() {
    let server = with_bills().await;
    let saved = rows(&server.call("save_records", json!({"folder": "bills"})).await);
    let column = |name: &str| saved[0].iter().position(|heading| heading == name).unwrap();
    let totals: Vec<&Data> = saved[1..].iter().map(|row| &row[column("total")]).collect();
    assert_eq!(totals, [&Data::Float(1234.5), &Data::Empty, &Data::Float(11234.5)]);
    assert!(saved[2][column("doubts")].to_string().contains("not read"), "{saved:?}");
}

#[tokio::test]
async fn an_agent_s_wrong_value_is_written_as_given_and_doubted() {
    let (server, records) = (with_bills().await, json!([{"file_path": "bills/a.pdf", "values": {"total": 1000}}]));
    let reply = server.call("save_records", json!({"records": records})).await;
    assert_eq!(rows(&reply)[1][1], Data::Float(1000.0));
    assert_eq!(reply.result()["checks"][0]["printed"], "1.234,50");
}

#[tokio::test]
async fn a_folder_is_searched_for_an_amount_in_any_spelling() {
    let reply = with_bills().await.call("find_text", json!({"folder": "bills", "text": "1234.5"})).await;
    let files =
        |list: &str| items(&reply.result()[list]).iter().map(|entry| entry["file"].to_string()).collect::<String>();
    assert!(files("matches").ends_with("a.pdf\"") && reply.result()["match_count"] == 1, "{}", reply.result());
    assert!(files("skipped").contains("broken.pdf"));
}

#[tokio::test]
async fn no_currency_digit_or_code_is_lost_on_the_way_to_a_cell() {
    let file = pdf::of(&[table(&[
        ["Shop", "Sort code", "Paid", "Rate"],
        ["Hotel", "20-12-31", "EUR 120.00", "0.000000000045"],
        ["Rail", "30-09-14", "- $45.00", "0.1234567890123456"],
        ["Ramen", "20-11-12", "JPY 1,800", "4.2E-03"],
    ])]);
    let server = Server::bare().await;
    let saved = rows(&server.on("ctx_vision.save_tables", &file, json!({})).await);
    assert_eq!(saved[1][1..], [Data::String("20-12-31".into()), Data::Float(120.0), Data::Float(0.000_000_000_045)]);
    assert_eq!(saved[2][2..], [Data::Float(-45.0), Data::String("0.1234567890123456".into())]);
    let reply = server.on("ctx_vision.save_tables", &file, json!({"name": "paid.csv"})).await;
    let csv = std::fs::read_to_string(reply.result()["artifact"]["path"].as_str().unwrap()).unwrap();
    assert!(csv.contains("EUR 120.00") && csv.contains("$ -45.00") && csv.ends_with("JPY 1800,0.0042\r\n"), "{csv}");
}
