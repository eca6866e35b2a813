//! `opsmith serve`, spoken to over its own socket.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use opsmith::assets::archive::{self, Format};
use serde_json::{Value, json};

const OWN_PAGE: &str = "Host: localhost\r\nOrigin: http://localhost\r\nX-Opsmith: 1";

struct Server {
    process: Child,
    /// Such as `127.0.0.1:4711`.
    address: String,
}

impl Server {
    fn start() -> Self {
        Self::on(None)
    }

    fn on(path: Option<&Path>) -> Self {
        let mut process = serve("0").args(path).arg("-q").stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim_start_matches("http://").trim_end_matches("/\n").to_owned();
        Self { process, address }
    }

    fn exchange(&self, request: &str, headers: &str, body: &[u8]) -> Vec<u8> {
        let mut socket = TcpStream::connect(&self.address).unwrap();
        let head = format!("{request} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n");
        socket.write_all(&[head.as_bytes(), body].concat()).unwrap();
        socket.shutdown(Shutdown::Write).unwrap();
        let mut answer = Vec::new();
        socket.read_to_end(&mut answer).unwrap();
        answer
    }

    fn send(&self, request: &str, headers: &str) -> String {
        String::from_utf8_lossy(&self.exchange(request, headers, b"")).into_owned()
    }

    /// The status and the body of the answer to the page's own request.
    fn ask(&self, request: &str, body: &[u8]) -> (u16, Vec<u8>) {
        let headers = format!("{OWN_PAGE}\r\nContent-Length: {}", body.len());
        let answer = self.exchange(request, &headers, body);
        let end = answer.windows(4).position(|window| window == b"\r\n\r\n").unwrap();
        (str::from_utf8(&answer[9..12]).unwrap().parse().unwrap(), answer[end + 4..].to_vec())
    }

    fn list(&self) -> Value {
        serde_json::from_slice(&self.ask("GET /mod/files", b"").1).unwrap()
    }

    /// The head of a bundle, and its files as text.
    fn read(&self, paths: &[&str]) -> (Vec<Value>, String) {
        let (_, bundle) = self.ask("POST /mod/read", json!(paths).to_string().as_bytes());
        let (length, rest) = bundle.split_first_chunk().unwrap();
        let (head, contents) = rest.split_at(u32::from_le_bytes(*length) as usize);
        (serde_json::from_slice(head).unwrap(), String::from_utf8_lossy(contents).into_owned())
    }

    fn save(&self, path: &str, version: &Value, text: &str) -> u16 {
        self.ask("POST /mod/save", &bundle(path, version, text)).0
    }

    fn status(&self, request: &str, headers: &str) -> u16 {
        self.send(request, headers).split(' ').nth(1).unwrap().parse().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn serve(port: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opsmith"));
    command.args(["serve", "--port", port]);
    command
}

#[test]
fn serves_the_page_on_loopback() {
    let server = Server::start();
    assert!(server.address.starts_with("127.0.0.1:"), "{}", server.address);
    let page = server.send("GET /?from=mail", "Host: localhost");
    assert!(page.contains("Content-Security-Policy") && page.contains("<!doctype html>"), "{page}");
    let packed = server.send("GET /", "Host: localhost\r\nAccept-Encoding: br, gzip");
    assert!(packed.contains("Content-Encoding: gzip") && !packed.contains("<!doctype html>"));
    assert!(server.send("HEAD /downloads/", "Host: localhost").contains("filename=opsmith-"));
}

#[test]
fn refuses_other_sites_methods_and_files() {
    let server = Server::start();
    assert_eq!(server.status("GET /", "Host: example.test"), 403);
    assert_eq!(server.status("GET /", "Host: localhost\r\nOrigin: http://example.test"), 403);
    assert_eq!(server.status("PUT /", "Host: localhost"), 405);
    assert_eq!(server.status("GET /Cargo.toml", "Host: localhost"), 404);
    assert_eq!(server.status("GET /../cli/Cargo.toml", "Host: localhost"), 404);
}

#[test]
fn a_busy_port_is_a_wrong_call_that_names_the_flag() {
    let server = Server::start();
    let second = serve(server.address.rsplit(':').next().unwrap()).output().unwrap();
    assert_eq!(second.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&second.stderr).contains("--port"));
}

fn bundle(path: &str, version: &Value, text: &str) -> Vec<u8> {
    let head = json!({ "path": path, "version": version }).to_string();
    [&(head.len() as u32).to_le_bytes(), head.as_bytes(), text.as_bytes()].concat()
}

/// A folder `mod` with a script, an archive and a hidden file, beside a file `secret`.
fn served_mod() -> (tempfile::TempDir, Server) {
    let top = tempfile::tempdir().unwrap();
    let root = top.path().join("mod");
    fs::create_dir(&root).unwrap();
    for (name, text) in [("a.bos", "loose"), (".hidden", "secret"), ("../secret", "secret")] {
        fs::write(root.join(name), text).unwrap();
    }
    let packed = archive::write(Format::Hpi1, vec![("scripts/b.bos".into(), "packed".into())]);
    fs::write(root.join("x.ufo"), packed.unwrap()).unwrap();
    (top, Server::on(Some(&root)))
}

#[test]
fn lists_and_reads_a_mod_with_its_archives() {
    let (top, server) = served_mod();
    let files = json!([
        { "path": "a.bos", "size": 5, "packed": false },
        { "path": "x.ufo/scripts/b.bos", "size": 6, "packed": true },
    ]);
    assert_eq!(server.list(), json!({ "name": "mod", "files": files, "problems": [] }));
    let (head, contents) = server.read(&["x.ufo/scripts/b.bos", "missing", "a.bos"]);
    assert_eq!((&*contents, &head[0]["size"]), ("packedloose", &json!(6)));
    assert!(head[1]["error"].is_string());

    for (path, only, text) in [("x.ufo", "scripts/b.bos", "packed"), ("a.bos", "a.bos", "loose")] {
        let server = Server::on(Some(&top.path().join("mod").join(path)));
        assert_eq!(server.list()["files"][0]["path"], only);
        assert_eq!(server.read(&[only, "x.ufo/scripts/b.bos", "../a.bos"]).1, text);
    }
    assert_eq!(Server::start().ask("GET /mod/files", b"").0, 404);
}

#[test]
fn saves_only_over_the_version_that_was_read() {
    let (top, server) = served_mod();
    let script = top.path().join("mod/a.bos");
    let version = &server.read(&["a.bos"]).0[0]["version"];
    assert_eq!(server.save("a.bos", version, "saved"), 200);
    assert_eq!(server.save("a.bos", version, "stale"), 409);
    assert_eq!(server.save("A.BOS", &Value::Null, "twin"), 409);
    assert_eq!(server.save("new/a.cob", &Value::Null, "new"), 200);
    assert_eq!(server.save("x.ufo/scripts/c.bos", &Value::Null, ""), 403);
    assert_eq!(server.save("x.ufo", &server.read(&["x.ufo"]).0[0]["version"], ""), 403);

    let whole = bundle("a.bos", &server.read(&["a.bos"]).0[0]["version"], &"long".repeat(1000));
    let headers = format!("{OWN_PAGE}\r\nContent-Length: {}", whole.len());
    server.exchange("POST /mod/save", &headers, &whole[..2000]);
    assert_eq!(fs::read_to_string(script).unwrap(), "saved");
}

#[test]
fn nothing_outside_the_path_is_read_or_written() {
    let (top, server) = served_mod();
    let secret = top.path().join("secret");
    let mut paths = vec!["../secret", r"..\secret", "x.ufo/../../secret", ".hidden", "./.hidden"];
    paths.push(secret.to_str().unwrap());
    #[cfg(unix)]
    for (link, target) in
        [("up", ".."), ("file", "../secret"), ("shown", ".hidden"), ("gone", "../new")]
    {
        std::os::unix::fs::symlink(target, top.path().join("mod").join(link)).unwrap();
        paths.extend([link, "up/secret", "up/new"]);
    }
    assert_eq!(server.list()["files"].as_array().unwrap().len(), 2);
    assert_eq!(server.read(&paths).1, "");
    assert_eq!(server.read(&["%2e%2e/secret", "..%2fsecret"]).1, "");
    for path in paths {
        assert_eq!(server.save(path, &Value::Null, "x"), 403, "{path}");
    }
}

#[test]
fn another_origin_can_neither_read_nor_write() {
    let (top, server) = served_mod();
    let body = bundle("new.bos", &Value::Null, "x");
    for sender in [
        "Host: localhost",
        "Host: localhost\r\nOrigin: http://localhost:1\r\nX-Opsmith: 1",
        "Host: example.test\r\nOrigin: http://example.test\r\nX-Opsmith: 1",
    ] {
        assert_eq!(server.status("GET /mod/files", sender), 403);
        assert!(!server.send("OPTIONS /mod/save", sender).contains("Access-Control"));
        server.exchange(
            "POST /mod/save",
            &format!("{sender}\r\nContent-Length: {}", body.len()),
            &body,
        );
    }
    assert!(!top.path().join("mod/new.bos").exists());
}
