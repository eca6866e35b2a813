//! The least that an editor does.

use std::collections::VecDeque;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a server that will never answer takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub folder: TempDir,
    server: Child,
    inbox: Receiver<Value>,
    /// Messages that came while another was awaited.
    unread: VecDeque<Value>,
    last_id: i64,
}

impl Client {
    /// Starts a server beside some files, in a folder whose name needs escapes in a URI.
    pub fn spawn(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::Builder::new().prefix("my möd ").tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_opsmith"));
        command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it))
        });
        let client = Self { folder, server, inbox, unread: VecDeque::new(), last_id: 0 };
        files.iter().for_each(|(name, bytes)| client.save(name, bytes));
        client
    }

    /// The same, after the handshake.
    pub fn start(files: &[(&str, &[u8])], capabilities: Value) -> Self {
        let mut client = Self::spawn(files);
        client.initialize(capabilities);
        client
    }

    pub fn initialize(&mut self, capabilities: Value) -> Value {
        let params = json!({ "rootUri": self.uri(""), "capabilities": capabilities });
        let answer = self.request("initialize", params).unwrap();
        self.notify("initialized", json!({}));
        answer
    }

    pub fn save(&self, name: &str, bytes: &[u8]) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// The URI of a file of the folder. A name with a scheme is one already.
    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path().join(name).to_str().unwrap().replace('\\', "/");
        let escaped = path.trim_start_matches('/').replace(' ', "%20").replace('ö', "%C3%B6");
        if name.contains(':') { name.to_owned() } else { format!("file:///{escaped}") }
    }

    pub fn write(&mut self, bodies: &[String]) {
        let frame = |body: &String| format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let frames: String = bodies.iter().map(frame).collect();
        self.server.stdin.as_mut().unwrap().write_all(frames.as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&[json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string()]);
    }

    /// The result, or the error.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.last_id += 1;
        let id = self.last_id;
        self.write(&[
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string()
        ]);
        let answer = self.wait_for(|message| message["id"] == id);
        answer.get("result").cloned().ok_or_else(|| answer["error"].clone())
    }

    /// A request about a document, with further parameters.
    pub fn ask(&mut self, method: &str, name: &str, mut params: Value) -> Result<Value, Value> {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(found) = self.unread.iter().position(&is_it) {
                return self.unread.remove(found).unwrap();
            }
            self.unread.push_back(self.inbox.recv_timeout(PATIENCE).expect("the server is silent"));
        }
    }

    /// Opens a document, and gives its diagnostics.
    pub fn open(&mut self, name: &str, language: &str, text: &str) -> Vec<Value> {
        let document =
            json!({ "uri": self.uri(name), "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.diagnostics(name)
    }

    pub fn change(&mut self, name: &str, changes: Value) -> Vec<Value> {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
        self.diagnostics(name)
    }

    /// The next diagnostics that are published for a document.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        let published = self.wait_for(|it| {
            it["method"] == "textDocument/publishDiagnostics" && it["params"]["uri"] == uri
        });
        published["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// Closes the server's input, and gives its exit status.
    pub fn hang_up(mut self) -> i32 {
        self.server.wait().unwrap().code().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn read(output: &mut BufReader<impl Read>) -> Option<Value> {
    let head: Vec<_> =
        output.lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let mut body = vec![0; head.first()?.strip_prefix("Content-Length: ")?.parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

pub fn at(line: u32, character: u32) -> Value {
    json!({ "position": { "line": line, "character": character } })
}

/// A range within one line.
pub fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": at(line, start)["position"], "end": at(line, end)["position"] })
}

/// The errors among some diagnostics.
pub fn errors(mut diagnostics: Vec<Value>) -> Vec<Value> {
    diagnostics.retain(|diagnostic| diagnostic["severity"] == 1);
    diagnostics
}
