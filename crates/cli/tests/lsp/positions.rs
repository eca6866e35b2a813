use serde_json::{Value, json};

use crate::client::{Client, at, errors, range};

fn counting(encoding: &str) -> Value {
    json!({ "general": { "positionEncodings": [encoding, "utf-16"] } })
}

#[test]
fn columns_count_the_agreed_units_with_any_line_end() {
    for (encoding, wide) in [("utf-16", 4), ("utf-8", 9), ("utf-32", 4)] {
        for line_end in ["\n", "\r\n", "\r"] {
            let mut client = Client::start(&[], counting(encoding));
            let text =
                ["static-var delay;", "Create() {", "/*é€🚀*/sleep dely;", "}"].join(line_end);
            let name = range(2, wide + 10, wide + 14);
            assert_eq!(errors(client.open("a.bos", "bos", &text))[0]["range"], name);

            let changes = json!([
                { "range": range(2, wide + 13, wide + 13), "text": "a" },
                { "range": range(2, 2, wide + 2), "text": format!("ü{line_end}") },
            ]);
            assert!(errors(client.change("a.bos", changes)).is_empty());
            assert_eq!(client.ask("hover", "a.bos", at(3, 9)).unwrap()["range"], range(3, 8, 13));
        }
    }
}

#[test]
fn closed_files_are_counted_as_the_editor_will_show_them() {
    let header = "/*é€*/ static-var delay; // café";
    let utf16: Vec<_> =
        format!("\u{FEFF}{header}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let marked = format!("\u{FEFF}{header}");
    for saved in [&b"/*\xE9\x80*/ static-var delay; // caf\xE9"[..], &utf16, marked.as_bytes()] {
        for (encoding, column) in [("utf-16", 18), ("utf-8", 21)] {
            let mut client = Client::start(&[("the delay.h", saved)], counting(encoding));
            client.open("a.bos", "bos", "#include \"THE DELAY.H\"\nCreate() { sleep delay; }");
            let declaration =
                json!({ "uri": client.uri("the delay.h"), "range": range(0, column, column + 5) });
            assert_eq!(client.ask("definition", "a.bos", at(1, 18)), Ok(json!([declaration])));
            let hover = client.ask("hover", "a.bos", at(1, 18)).unwrap();
            assert_eq!(hover["contents"]["value"], "static-var delay\n\ncafé");
        }
    }
}

#[test]
fn many_places_on_one_line_are_each_right() {
    let mut client = Client::start(&[], json!({}));
    client.open("a.cs", "torquescript", "$a = \"é\"; $a = \"🚀\" @ $a;");
    for _ in 0..2 {
        let found = client.ask("documentHighlight", "a.cs", at(0, 0)).unwrap();
        let ranges = [0, 10, 22].map(|start| json!({ "range": range(0, start, start + 2) }));
        assert_eq!(found, json!(ranges));
    }
}

#[test]
fn a_byte_order_mark_in_the_buffer_takes_a_column() {
    let mut client = Client::start(&[], json!({}));
    assert_eq!(errors(client.open("a.bwl", "bwl", "\u{FEFF}WAIT tik"))[0]["range"], range(0, 6, 9));
    let changed = client.change("a.bwl", json!([{ "range": range(0, 0, 1), "text": "" }]));
    assert_eq!(errors(changed)[0]["range"], range(0, 5, 8));
    let replaced = client.change("a.bwl", json!([{ "text": "\u{FEFF}WAIT  tik" }]));
    assert_eq!(errors(replaced)[0]["range"], range(0, 7, 10));
}

#[test]
fn semantic_tokens_stop_at_line_ends() {
    let mut client = Client::spawn(&[]);
    let legend =
        client.initialize(json!({}))["capabilities"]["semanticTokensProvider"]["legend"].clone();
    client.open("a.bos", "bos", "/* é\r\n🚀 */ piece base;");
    let data = client.ask("semanticTokens/full", "a.bos", json!({})).unwrap()["data"].clone();
    let shown = |it: &[Value]| {
        let kind = legend["tokenTypes"][it[3].as_u64().unwrap() as usize].as_str().unwrap();
        format!("{} {} {} {kind} {}", it[0], it[1], it[2], it[4])
    };
    assert_eq!(
        data.as_array().unwrap().chunks(5).map(shown).collect::<Vec<_>>(),
        ["0 0 4 comment 0", "1 0 5 comment 0", "0 6 5 keyword 0", "0 6 4 struct 1"]
    );
}
