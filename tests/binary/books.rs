//! A bookkeeper's month: what the workbooks hold, and what an agent with no file tools is told of them.

use calamine::{Reader, Xlsx};

use crate::support::*;

fn bill(title: &str, number: u32, total: &str) -> String {
    format!("{title}\nInvoice number: {number}\nDate: 14 March 2026\nSubtotal 240.00\nVAT 48.00\nTotal {total}")
}

/// One column of the reply's `data`.
fn column(reply: &Reply, name: &str) -> Vec<String> {
    let mut rows = csv::Reader::from_reader(reply.result()["data"].as_str().unwrap().as_bytes());
    let at = rows.headers().unwrap().iter().position(|heading| heading == name).unwrap();
    rows.records().map(|row| row.unwrap()[at].to_owned()).collect()
}

#[tokio::test]
async fn a_folder_s_reply_gives_every_file_s_row_and_says_what_to_look_at() {
    let server = Server::bare().await;
    server.write("work/month/a.pdf", pdf::saying(&[&bill("Invoice", 17, "288.00")]));
    server.write("work/month/b.pdf", pdf::saying(&[&bill("Credit note", 18, "288.00")]));
    server.write("work/month/c.pdf", pdf::saying(&[&bill("Invoice", 19, "288.00"), &bill("Invoice", 20, "298.00")]));
    server.write("work/month/d.eml", "Subject: Your invoice\n");
    let reply = server.call("save_records", json!({"folder": "month"})).await;
    assert_eq!(column(&reply, "kind"), ["invoice", "credit note", "invoice", "invoice", ""]);
    let totals: Vec<Option<f64>> = column(&reply, "total").iter().map(|total| total.parse().ok()).collect();
    assert_eq!(totals, [Some(288.0), Some(-288.0), Some(288.0), Some(298.0), None]);
    let mut doubted: Vec<String> =
        items(&reply.result()["doubted"]).iter().map(|doubt| format!("{} {}", doubt["file"], doubt["page"])).collect();
    doubted.dedup();
    assert_eq!(doubted, [r#""c.pdf" 2"#, r#""d.eml" null"#]);
}

#[tokio::test]
async fn a_list_becomes_a_worksheet_with_a_row_for_each_member() {
    let server = Server::bare().await;
    server.write("work/a.pdf", pdf::saying(&["Oak board 200.00\nBrass hinge 40.00\nTotal 240.00"]));
    let goods = json!([{"name": "Oak board", "amount": 200}, {"name": "Brass hinge", "amount": 40}]);
    let records = json!([{"file_path": "a.pdf", "values": {"total": 240, "line/items": goods}}]);
    let reply = server.call("save_records", json!({"records": records})).await;
    let mut workbook: Xlsx<_> = calamine::open_workbook(reply.result()["artifact"]["path"].as_str().unwrap()).unwrap();
    let rows = workbook.worksheet_range("line items").unwrap();
    let names: Vec<String> = rows.rows().map(|row| row[1].to_string()).collect();
    assert_eq!(names, ["name", "Oak board", "Brass hinge"]);
}

/// A page that carries the data of an e-invoice with this total.
fn e_invoice(total: &str) -> Vec<u8> {
    let xml = format!(
        "<Invoice><ExchangedDocument><ID>17</ID><TypeCode>380</TypeCode></ExchangedDocument>\
         <SellerTradeParty><Name>Example Joinery</Name></SellerTradeParty><ApplicableHeaderTradeSettlement>\
         <SpecifiedTradeSettlementHeaderMonetarySummation><GrandTotalAmount>{total}</GrandTotalAmount>\
         </SpecifiedTradeSettlementHeaderMonetarySummation></ApplicableHeaderTradeSettlement></Invoice>"
    );
    let (drawing, font) = (pdf::lines(&bill("Invoice", 17, "288.00")), "/Subtype /Type1 /BaseFont /Helvetica");
    pdf::with_catalog("/AF [<< /F (factur-x.xml) /EF << /F 6 0 R >> >>]", &drawing, font, "", &[pdf::stream("", &xml)])
}

#[tokio::test]
async fn an_e_invoice_s_data_name_its_vendor_and_are_held_against_its_page() {
    for (total, doubts) in [("288.00", 0), ("408.00", 1)] {
        let server = Server::bare().await;
        server.write("work/month/a.pdf", e_invoice(total));
        let reply = server.call("save_records", json!({"folder": "month"})).await;
        assert_eq!(
            (column(&reply, "vendor"), &reply.result()["doubts"]),
            (vec!["Example Joinery".into()], &json!(doubts))
        );
    }
}

#[test]
fn tables_as_csv_files_keep_their_doubts() {
    let rows = [
        ["Date", "Amount", "Balance"],
        ["2026-03-02", "-20.00", "980.00"],
        ["2026-03-03", "-5.50", "974.50"],
        ["2026-03-04", "-9.00", "900.00"],
    ];
    let cell = |row: usize, column: usize| {
        format!("BT /F 10 Tf {} {} Td ({}) Tj ET\n", 72 + 120 * column, 720 - 18 * row, rows[row][column])
    };
    let home = Home::new("");
    home.write("work/a.pdf", pdf::of(&[(0..12).map(|at| cell(at / 3, at % 3)).collect()]));
    assert_eq!(home.run(&["read", "a.pdf", "--tables", "out"]).status, 0);
    assert!(std::fs::read_to_string(home.path("work/out/a-doubts.csv")).unwrap().contains("965.50, not 900.00"));
}
