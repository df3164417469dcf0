//! Long jobs end, and a file that `data` goes on with loses nothing.

use futures_util::future::join_all;

use crate::support::*;

fn bill(number: u32) -> String {
    format!("Invoice number: {number}\nDate: 14 March 2026\nTotal {number}.50")
}

fn stack(numbers: std::ops::Range<u32>) -> Vec<u8> {
    pdf::of(&numbers.map(|number| pdf::lines(&bill(number))).collect::<Vec<_>>())
}

#[cfg(unix)]
#[tokio::test]
async fn a_job_that_outlasts_its_deadline_reads_each_page_once_and_ends() {
    let home = Home::new("");
    let log = home.path("started");
    home.key_file(home.false_tesseract(&format!("echo >> '{}'; sleep 1; exit 1", log.display())));
    home.write("work/in/a.pdf", stack(100..101));
    home.write("work/in/b.png", sample("receipt.png"));
    let server = home.serve("ctx_vision", |command| _ = command.args(["serve", "--deadline", "1"])).await;
    let save = async || server.call("save_records", json!({"folder": "in"})).await;
    save().await.refused("G6_E_VISION_DEADLINE").says("goes on");
    let reply = eventually("the workbook", async || Some(save().await).filter(|reply| reply.json["ok"] == true)).await;
    assert_eq!(reply.result()["rows"], 2);
    // A page is given to Tesseract in two copies.
    assert!(std::fs::read_to_string(log).unwrap().len() <= 2);
}

#[tokio::test]
async fn saves_at_the_same_time_each_get_a_name() {
    let server = Server::bare().await;
    let image = server.put("a.pdf", sample("invoice.pdf"));
    let replies = join_all((0..8).map(|_| server.call("save_tables", json!({"image": image})))).await;
    let names: std::collections::HashSet<String> =
        replies.iter().map(|reply| reply.result()["artifact"]["name"].to_string()).collect();
    assert_eq!(names.len(), 8);
}

#[tokio::test]
async fn keys_that_each_record_has_to_itself_become_a_list_and_a_huge_record_is_refused() {
    let server = Server::bare().await;
    server.write("work/a.pdf", stack(100..101));
    let records: Vec<Value> = (0..120)
        .map(|at| json!({"file_path": "a.pdf", "values": {"total": 100.5, format!("Ware {at}"): "x"}}))
        .collect();
    let reply = server.call("save_records", json!({"records": records})).await;
    assert_eq!(reply.result()["rows"], 240);
    let huge = json!([{"file_path": "a.pdf", "values": {"note": "x".repeat(3 << 20)}}]);
    server.call("save_records", json!({"records": huge})).await.refused("G6_E_VISION_TOO_LARGE");
}

fn filled(home: &Home, more: &[&str]) -> String {
    home.run(&[&["data", "in", "--csv", "out.csv"], more].concat());
    std::fs::read_to_string(home.path("work/out.csv")).unwrap()
}

#[test]
fn a_file_is_done_only_when_all_its_rows_are_written() {
    let home = Home::new("");
    home.write("work/in/a.pdf", stack(100..103));
    let whole = filled(&home, &[]);
    home.write("work/out.csv", &whole[..whole.find("101.5").unwrap()]);
    assert_eq!(filled(&home, &[]), whole);

    std::fs::remove_file(home.path("work/out.csv")).unwrap();
    assert!(!filled(&home, &["--page", "1"]).contains("102.5") && filled(&home, &[]).contains("102.5"));
}

#[test]
fn a_bill_that_comes_again_in_a_later_run_is_a_duplicate() {
    let home = Home::new("");
    home.write("work/in/a.pdf", stack(100..101));
    filled(&home, &[]);
    home.write("work/in/b.pdf", [stack(100..101), b"% sent again\n".into()].concat());
    assert!(filled(&home, &[]).lines().last().unwrap().contains("duplicate of"));
}

#[cfg(unix)]
#[test]
fn a_workbook_keeps_its_mode_and_one_that_cannot_be_written_is_refused_first() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new("");
    home.write("work/in/first.pdf", stack(100..101));
    let old = home.write("work/out.xlsx", "old");
    std::fs::set_permissions(&old, std::fs::Permissions::from_mode(0o664)).unwrap();
    assert_eq!(home.run(&["data", "in", "--xlsx", "out.xlsx", "--overwrite"]).status, 0);
    assert_eq!(old.metadata().unwrap().permissions().mode() & 0o777, 0o664);
    let ran = home.run(&["data", "in", "--xlsx", "out.xlsx/inner.xlsx"]);
    assert!(ran.status == 1 && !ran.err.contains("first.pdf"), "{ran:?}");
}
