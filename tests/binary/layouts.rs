//! The shape of what `read_text` gives for slides, letterheads, lists and tight tables.

use crate::support::draw::*;
use crate::support::*;

/// Text at a place, in points from the page's top left corner.
fn at(left: u32, top: u32, size: u32, text: &str) -> String {
    format!("BT /F {size} Tf {left} {} Td ({text}) Tj ET\n", 792 - top)
}

/// Lines of 10-point text, `step` apart.
fn column(left: u32, top: u32, step: u32, lines: &[&str]) -> String {
    (0..).zip(lines).map(|(row, line)| at(left, top + row * step, 10, line)).collect()
}

async fn read(drawing: &[String]) -> String {
    let reply = Server::bare().await.on("ctx_vision.read_text", pdf::of(&[drawing.concat()]), json!({})).await;
    reply.result()["text"].as_str().unwrap().into()
}

async fn read_pixels(picture: image::RgbImage) -> String {
    let server = Home::new(&with_ppocr()).serve("", |_| {}).await;
    server.on("ctx_vision.read_text", png(picture), json!({})).await.result()["text"].as_str().unwrap().into()
}

#[tokio::test]
async fn columns_that_nearly_touch_are_parted() {
    let table = [
        column(72, 100, 16, &["Message", "No water", "Too hot", "Jam"]),
        column(119, 100, 16, &["Cause", "The tank is empty", "Much steam", "A bean"]),
        column(300, 100, 16, &["Remedy", "Fill it", "Wait", "Shake it"]),
    ];
    let text = read(&table).await;
    assert!(text.starts_with("| Message | Cause | Remedy |"), "{text}");
    assert!(text.contains("| No water | The tank is empty | Fill it |"), "{text}");
}

#[tokio::test]
async fn a_timetable_s_close_figures_get_a_column_each() {
    let times = (0..4).map(|at| column(150 + 32 * at, 100, 14, &["06:10", "06:17", "06:24"]));
    let table: Vec<String> = times.chain([column(72, 100, 14, &["Harbour", "Market", "Station"])]).collect();
    let text = read(&table).await;
    assert!(text.ends_with("| Station | 06:24 | 06:24 | 06:24 | 06:24 |"), "{text}");
}

#[tokio::test]
async fn a_last_cell_that_goes_on_with_a_name_stays_in_its_table() {
    let table = [
        column(72, 100, 18, &["Stop", "Quay", "Mill"]),
        column(200, 100, 18, &["Remark", "Closed in winter", "Change here for the boat to"]),
        at(200, 148, 10, "Northport."),
    ];
    let text = read(&table).await;
    assert!(text.ends_with("| Mill | Change here for the boat to Northport. |"), "{text}");
}

#[tokio::test]
async fn a_paragraph_above_two_columns_keeps_its_last_line() {
    let lines = [
        "the boats leave the quay at six and",
        "come back on the evening tide with",
        "whatever they have caught by then",
    ];
    let summary =
        ["This paper follows the boats of one small harbour through a whole year, and counts", "what they land."];
    let text = read(&[column(72, 100, 12, &summary), column(72, 134, 12, &lines), column(260, 134, 12, &lines)]).await;
    assert!(text.contains("and counts what they land."), "{text}");
}

#[tokio::test]
async fn a_statement_s_address_details_and_entries_stay_apart() {
    let statement = [
        column(72, 100, 12, &["Harbour Cafe", "12 Quay Street", "Northport"]),
        column(340, 100, 17, &["Account", "Sort code", "Period"]),
        column(460, 100, 17, &["40112233", "20-45-11", "March"]),
        column(72, 165, 16, &["Date", "01 Mar", "02 Mar"]),
        column(160, 165, 16, &["Entry", "Rent", "Milk"]),
        column(340, 165, 16, &["Paid", "850.00", "84.20"]),
        column(460, 165, 16, &["Balance", "1,204.55", "1,120.35"]),
    ];
    let text = read(&statement).await;
    let blocks: Vec<&str> = text.split("\n\n").map(|block| block.lines().next().unwrap()).collect();
    assert_eq!(blocks, ["Harbour Cafe", "| Account | 40112233 |", "| Date | Entry | Paid | Balance |"], "{text}");
}

#[tokio::test]
async fn a_receipt_s_items_are_a_table_of_their_own() {
    let receipt = [
        column(72, 100, 14, &["Receipt", "Till"]),
        column(240, 100, 14, &["1187", "3"]),
        "72 672 190 1 re f\n".into(),
        column(72, 133, 14, &["Item", "Milk", "Bread"]),
        column(170, 133, 14, &["Qty", "2", "1"]),
        column(240, 133, 14, &["Total", "2.20", "2.45"]),
    ];
    let text = read(&receipt).await;
    assert!(text.contains("| Till | 3 |\n\n| Item | Qty | Total |"), "{text}");
}

#[tokio::test]
async fn lists_side_by_side_are_columns_unless_their_rows_have_labels() {
    let lists = [
        column(200, 100, 14, &["For", "\\225 Cheap", "\\225 Quick"]),
        column(360, 100, 14, &["Against", "\\225 Weak", "\\225 Ugly"]),
    ];
    assert_eq!(read(&lists).await, "For\n- Cheap\n- Quick\n\nAgainst\n- Weak\n- Ugly");
    let text = read(&[lists.concat(), column(72, 100, 14, &["Option", "Repair"])]).await;
    assert!(text.contains("| Repair | • Cheap • Quick | • Weak • Ugly |"), "{text}");
}

#[tokio::test]
async fn titled_texts_side_by_side_are_cards_but_titled_figures_are_a_table() {
    let titles = at(72, 100, 16, "North") + &at(300, 100, 16, "South");
    let texts = column(72, 120, 13, &["Boats leave", "at six."]) + &column(300, 120, 13, &["Boats leave", "at ten."]);
    let text = read(&[titles.clone(), texts]).await;
    assert!(text.find("at six.") < text.find("South") && !text.contains('|'), "{text}");
    let text = read(&[titles, column(72, 120, 16, &["410", "590"]), column(300, 120, 16, &["720", "655"])]).await;
    assert!(text.contains("| 590 | 655 |"), "{text}");
}

#[tokio::test]
async fn bullets_that_are_drawn_as_shapes_are_kept() {
    let list = [
        "72 694 3 3 re f 92 680 3 3 re f\n".into(),
        at(82, 100, 10, "Grow in the north"),
        at(102, 114, 10, "Open two depots"),
    ];
    assert_eq!(read(&list).await, "- Grow in the north\n  - Open two depots");
}

#[tokio::test]
async fn leaders_are_left_out_and_the_points_beside_them_are_not() {
    let line = |top: u32, name: &str, price: &str| {
        format!("BT /F 10 Tf 72 {top} Td ({name}) Tj ({}) Tj ({price}) Tj ET\n", ".".repeat(60))
    };
    let text = read(&[line(700, "Tea etc.", "3"), line(686, "Oat milk", ".50"), line(672, "Espresso", "2.40")]).await;
    assert_eq!(text, "| Tea etc. | 3 |\n|---|---|\n| Oat milk | .50 |\n| Espresso | 2.40 |");
}

#[tokio::test]
async fn white_panes_on_a_tinted_ground_are_read_one_by_one() {
    let screen = [
        "0.9 g 0 492 612 300 re f 1 g 0 492 130 300 re f 160 690 420 76 re f 0 g\n".into(),
        column(20, 44, 20, &["Overview", "Orders", "Billing"]),
        column(180, 44, 20, &["Order", "1042", "1043"]),
        column(400, 44, 20, &["Total", "201.00", "88.40"]),
    ];
    let text = read(&screen).await;
    assert!(text.starts_with("Overview\nOrders\nBilling\n\n| Order | Total |"), "{text}");
}

#[tokio::test]
#[ignore = "needs ppocr's files"]
async fn pixels_keep_their_bullets_and_the_numbers_after_leaders() {
    let mut list = plain(700, 200, [255; 3]);
    write(&mut list, "•  Grow in the north", (30, 20), 30.0);
    write(&mut list, "◦  Open two depots", (80, 60), 30.0);
    write(&mut list, "•  Keep prices level", (30, 100), 30.0);
    assert_eq!(read_pixels(list).await, "- Grow in the north\n  - Open two depots\n- Keep prices level");

    let mut contents = plain(800, 200, [255; 3]);
    for (row, (title, page)) in (0..).zip([("Setting up", "5"), ("Daily use", "7"), ("Cleaning", "18")]) {
        write(&mut contents, title, (30, 20 + 40 * row), 24.0);
        write(&mut contents, &". ".repeat(40), (160, 20 + 40 * row), 24.0);
        write(&mut contents, page, (682, 20 + 40 * row), 24.0);
    }
    assert_eq!(read_pixels(contents).await, "Setting up 5\nDaily use 7\nCleaning 18");
}

#[tokio::test]
#[ignore = "needs ppocr's files"]
async fn times_that_stand_close_do_not_run_together() {
    let mut row = plain(600, 60, [255; 3]);
    (0..6).for_each(|at| write(&mut row, "06:25", (20 + 57 * at, 20), 20.0));
    assert_eq!(read_pixels(row).await, ["06:25"; 6].join(" "));
}

#[cfg(unix)]
#[tokio::test]
async fn a_logo_that_is_on_every_page_is_read_once() {
    let runs_for = async |pages: usize| {
        let home = Home::new("");
        home.key_file(
            home.false_tesseract(&format!("cat >/dev/null; printf 'level\\t'; echo >> {:?}", home.path("runs"))),
        );
        let (runs, server) = (home.path("runs"), home.serve("ctx_vision", |_| {}).await);
        let logo = "q 120 0 0 40 400 720 cm BI /W 4 /H 1 /BPC 8 /CS /G /F /AHx ID 00ff00ff> EI Q\n";
        let file = pdf::of(&(0..pages).map(|page| at(72, 200, 10, &format!("Page {page}")) + logo).collect::<Vec<_>>());
        server.on("ctx_vision.read_text", file, json!({})).await.answered("G6_E_VISION_OCR_ONLY");
        std::fs::read(runs).unwrap().len()
    };
    assert_eq!(runs_for(4).await, runs_for(1).await);
}
