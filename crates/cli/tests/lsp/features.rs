//! The form of each answer. What the answers say is tested with `opsmith::ide`.

use serde_json::{Value, json};

use crate::client::{Client, at, range};

const SCRIPT: &str = "\
package Rich {
   // Pays *twice*, see `a*b`.
   function pay(%who, %sum) { }
};
pay(1, 2);
swi";

fn rich_client() -> Client {
    let capabilities = json!({ "textDocument": {
        "completion": { "completionItem": { "snippetSupport": true } },
        "hover": { "contentFormat": ["markdown"] },
        "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
    } });
    with_script(capabilities)
}

fn with_script(capabilities: Value) -> Client {
    let mut client = Client::start(&[("scripts/b.cs", b"\r\nPAY(3, 4);")], capabilities);
    client.open("scripts/a.cs", "torquescript", SCRIPT);
    client
}

#[test]
fn answers_use_what_the_client_can_show() {
    let mut rich = rich_client();
    let mut plain = with_script(json!({}));
    let mut both = |method, params: Value| {
        [&mut rich, &mut plain].map(|it| it.ask(method, "scripts/a.cs", params.clone()).unwrap())
    };
    let [marked, bare] = both("hover", at(4, 0)).map(|it| it["contents"]["value"].clone());
    assert_eq!(
        marked,
        "```torquescript\nfunction pay(%who, %sum)\n```\n\nPays \\*twice\\*, see `a*b`."
    );
    assert_eq!(bare, "function pay(%who, %sum)\n\nPays *twice*, see `a*b`.");

    let [snippet, word] = both("completion", at(5, 3)).map(|it| it["items"][1]["textEdit"].clone());
    assert_eq!(snippet["newText"], "switch\\$ (${1:text}) {\n\t${2}\n}");
    assert_eq!(word, json!({ "range": range(5, 0, 3), "newText": "switch$" }));

    let [offsets, texts] = both("signatureHelp", at(4, 7));
    assert_eq!(offsets["activeParameter"], 1);
    assert_eq!(offsets["signatures"][0]["parameters"][1]["label"], json!([19, 23]));
    assert_eq!(texts["signatures"][0]["parameters"][1]["label"], "%sum");

    let [nested, flat] = both("documentSymbol", json!({}));
    assert_eq!(nested[0]["children"][0]["selectionRange"], range(2, 12, 15));
    assert_eq!((&flat[1]["name"], &flat[1]["containerName"]), (&json!("pay"), &json!("Rich")));
}

#[test]
fn references_and_rename_reach_closed_files() {
    let mut client = rich_client();
    let mut params = at(4, 0);
    params["context"] = json!({ "includeDeclaration": false });
    let found = client.ask("references", "scripts/a.cs", params.clone()).unwrap();
    assert_eq!(found[1], json!({ "uri": client.uri("scripts/b.cs"), "range": range(1, 0, 3) }));
    assert_eq!(
        client.ask("documentHighlight", "scripts/a.cs", at(4, 0)).unwrap()[0]["range"],
        range(2, 12, 15)
    );
    assert_eq!(client.ask("prepareRename", "scripts/a.cs", at(4, 1)), Ok(range(4, 0, 3)));

    params["newName"] = json!("give");
    let edit = client.ask("rename", "scripts/a.cs", params.clone()).unwrap();
    let closed = json!([{ "range": range(1, 0, 3), "newText": "give" }]);
    assert_eq!(edit["changes"][client.uri("scripts/b.cs")], closed);
    params["newName"] = json!("echo");
    let refusal = client.ask("rename", "scripts/a.cs", params).unwrap_err();
    assert_eq!(
        refusal,
        json!({ "code": -32803, "message": "`echo` has its meaning from the engine" })
    );
}

#[test]
fn a_finding_can_be_mended_or_silenced() {
    let mut client = Client::start(&[], json!({}));
    let found = client.open("a.bos", "bos", "static-var idle;\nCreate()\n{\nsleep 1;\n}\n");
    assert_eq!((&found[0]["range"], &found[0]["tags"]), (&range(0, 11, 15), &json!([1])));
    let params = json!({ "range": range(0, 12, 12), "context": { "diagnostics": [] } });
    let actions = client.ask("codeAction", "a.bos", params).unwrap();
    let new_text =
        |action: &Value| action["edit"]["changes"][client.uri("a.bos")][0]["newText"].clone();
    assert_eq!(new_text(&actions[0]), "");
    assert_eq!(
        new_text(&actions[1]),
        format!("// opsmith: allow {}\n", found[0]["code"].as_str().unwrap())
    );

    let edits = client.ask("formatting", "a.bos", json!({ "options": {} })).unwrap();
    assert_eq!(
        (&edits[0]["range"]["start"]["line"], &edits[0]["newText"]),
        (&json!(3), &json!("\tsleep 1;\n"))
    );
}

#[test]
fn a_compiled_file_comes_back_as_source() {
    let tank = include_bytes!("../../../../examples/bos/tank.cob");
    let mut client = Client::start(&[("TANK.COB", tank), ("cut.cob", &tank[..50])], json!({}));
    let mut decompile = |name| {
        client.request("opsmith/decompile", json!({ "textDocument": { "uri": client.uri(name) } }))
    };
    let source = decompile("TANK.COB").unwrap();
    assert_eq!((&source["languageId"], &source["fileName"]), (&json!("bos"), &json!("TANK.bos")));
    assert!(source["text"].as_str().unwrap().contains("Create()"));
    for name in ["cut.cob", "missing.dso", "a.bos"] {
        assert_eq!(decompile(name).unwrap_err()["code"], -32803);
    }
}
