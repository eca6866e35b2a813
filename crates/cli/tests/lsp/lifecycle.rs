use serde_json::{Value, json};

use crate::client::{Client, at};

fn code(answer: Result<Value, Value>) -> i64 {
    answer.unwrap_err()["code"].as_i64().unwrap()
}

#[test]
fn requests_are_taken_only_between_initialize_and_shutdown() {
    let mut client = Client::spawn(&[]);
    let search = |client: &mut Client| client.request("workspace/symbol", json!({ "query": "" }));
    assert_eq!(code(search(&mut client)), -32002);
    assert_eq!(client.initialize(json!({}))["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(code(client.request("initialize", json!({}))), -32600);
    assert_eq!(search(&mut client), Ok(json!([])));
    assert_eq!(client.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(code(search(&mut client)), -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.hang_up(), 0);
}

#[test]
fn leaving_without_shutdown_is_status_1() {
    let mut client = Client::start(&[], json!({}));
    client.notify("exit", Value::Null);
    assert_eq!(client.hang_up(), 1);
    assert_eq!(Client::start(&[], json!({})).hang_up(), 1);
}

#[test]
fn bad_messages_get_errors_and_the_server_goes_on() {
    let mut client = Client::start(&[], json!({}));
    client.write(&["{ not json".to_owned()]);
    assert_eq!(client.wait_for(|it| it.get("id") == Some(&Value::Null))["error"]["code"], -32700);
    assert_eq!(code(client.request("no/such", json!({}))), -32601);
    assert_eq!(code(client.request("textDocument/hover", json!({ "position": 3 }))), -32602);
    assert_eq!(code(client.ask("hover", "closed.bos", at(0, 0))), -32602);
    client.notify("textDocument/didOpen", json!([]));
    client.wait_for(|it| it["method"] == "window/logMessage");
    client.notify("$/cancelRequest", json!({ "id": 99 }));
    client.open("a.bwl", "bwl", "SHOOT");
    assert_eq!(
        client.ask("hover", "a.bwl", at(u32::MAX, u32::MAX)).unwrap()["range"]["end"]["character"],
        5
    );
}

/// The last request waits behind eight long ones.
#[test]
fn a_waiting_request_can_be_cancelled() {
    let mut client = Client::start(&[], json!({}));
    client.open("long.cs", "torquescript", &"echo(1);\n".repeat(20_000));
    let params = json!({ "textDocument": { "uri": client.uri("long.cs") } });
    let request =
        |id| json!({ "id": id, "method": "textDocument/semanticTokens/full", "params": params });
    let mut messages: Vec<_> = (100..=108).map(|id| request(id).to_string()).collect();
    messages.push(json!({ "method": "$/cancelRequest", "params": { "id": 108 } }).to_string());
    client.write(&messages);
    assert_eq!(client.wait_for(|it| it["id"] == 108)["error"]["code"], -32800);
    assert!(client.wait_for(|it| it["id"] == 100)["result"].is_object());
}
