//! `opsmith serve`, spoken to over its own socket.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

struct Server {
    process: Child,
    /// Such as `127.0.0.1:4711`.
    address: String,
}

impl Server {
    fn start() -> Self {
        let mut process = serve("0").arg("-q").stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim_start_matches("http://").trim_end_matches("/\n").to_owned();
        Self { process, address }
    }

    fn send(&self, request: &str, headers: &str) -> String {
        let mut socket = TcpStream::connect(&self.address).unwrap();
        write!(socket, "{request} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n").unwrap();
        let mut answer = Vec::new();
        socket.read_to_end(&mut answer).unwrap();
        String::from_utf8_lossy(&answer).into_owned()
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
