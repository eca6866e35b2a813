//! Diagnostics follow the files that a document depends on.

use serde_json::json;

use crate::client::{Client, at, errors, range};

const UNIT: &str = "#include \"delay.h\"\nCreate() { sleep DELAY; }";
const HEADER: (&str, &[u8]) = ("delay.h", b"#define DELAY 1");

#[test]
fn an_edit_to_a_header_reaches_its_unit() {
    let mut client = Client::start(&[HEADER], json!({}));
    assert!(errors(client.open("a.bos", "bos", UNIT)).is_empty());
    assert!(client.open("delay.h", "c", "#define DELAY 1").is_empty());
    client.change("delay.h", json!([{ "range": range(0, 8, 13), "text": "PAUSE" }]));
    assert_eq!(errors(client.diagnostics("a.bos"))[0]["code"], "unknown-name");
    client.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": client.uri("delay.h") } }),
    );
    assert!(errors(client.diagnostics("a.bos")).is_empty());
}

#[test]
fn a_client_that_watches_files_is_asked_to() {
    let watching =
        json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut client = Client::start(&[("delay.h", b"")], watching);
    let registration = client.wait_for(|it| it["method"] == "client/registerCapability");
    client.write(&[json!({ "id": registration["id"], "result": null }).to_string()]);
    assert_eq!(errors(client.open("a.bos", "bos", UNIT)).len(), 1);
    client.save("opsmith.toml", b"defines = { DELAY = 1 }");
    let changes = json!([{ "uri": client.uri("opsmith.toml"), "type": 1 }]);
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    assert!(errors(client.diagnostics("a.bos")).is_empty());
}

#[test]
fn otherwise_the_server_watches_them() {
    let mut client = Client::start(&[], json!({}));
    assert_eq!(errors(client.open("a.bos", "bos", UNIT))[0]["code"], "missing-include");
    client.save(HEADER.0, HEADER.1);
    // The header may be seen before it has its text.
    while !errors(client.diagnostics("a.bos")).is_empty() {}
    assert_eq!(
        client.ask("definition", "a.bos", at(1, 18)).unwrap()[0]["uri"],
        client.uri("delay.h")
    );
}

#[test]
fn an_untitled_document_has_its_language_and_the_roots_files() {
    let mut client = Client::start(&[HEADER, ("scripts/pay.cs", b"function pay() {}")], json!({}));
    assert!(errors(client.open("untitled:Untitled-1", "bos", UNIT)).is_empty());
    assert_eq!(errors(client.open("untitled:Untitled-2", "torquescript", "pay(;")).len(), 1);
    let found = client.ask("definition", "untitled:Untitled-2", at(0, 1)).unwrap();
    assert_eq!(found[0]["uri"], client.uri("scripts/pay.cs"));
    assert!(client.open("untitled:Untitled-3", "plaintext", "pay(;").is_empty());
    assert!(client.open("Tool.cs", "csharp", "using System;\nclass Tool { }").is_empty());
}

#[test]
fn folders_can_be_added_and_removed() {
    let mut client =
        Client::spawn(&[("a/one.cs", b"function one() {}"), ("b/two.bmcl", b"key two { }")]);
    let [first, second] = ["a", "b"].map(|name| json!([{ "uri": client.uri(name), "name": name }]));
    client.request("initialize", json!({ "workspaceFolders": first, "capabilities": {} })).unwrap();
    let names = |client: &mut Client| {
        let found = client.request("workspace/symbol", json!({ "query": "o" })).unwrap();
        found.as_array().unwrap().iter().map(|it| it["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(names(&mut client), ["one"]);
    let event = json!({ "added": second, "removed": first });
    client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": event }));
    assert_eq!(names(&mut client), ["two"]);
}
