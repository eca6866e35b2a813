//! `opsmith serve`: the workbench, on loopback.

mod api;
mod folder;
mod guard;
mod site;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::File;
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Method, Request, Response, ResponseBox, Server};

use self::folder::Served;
use self::site::Site;
use crate::arguments::Shared;
use crate::console;
use crate::report::Status;

/// The page loads only its own files, and no other page may frame or embed them.
const POLICY_HEADERS: [(&str, &str); 4] = [
    (
        "Content-Security-Policy",
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; \
         style-src 'self' 'unsafe-inline'; connect-src 'self' blob:; frame-ancestors 'none'",
    ),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-cache"),
];

#[derive(clap::Args)]
pub struct Serve {
    /// A folder, archive or file to open; the page can read and save nothing else
    path: Option<PathBuf>,
    /// The port; 0 takes any free one. A browser keeps the work of each port apart
    #[arg(long, value_name = "N", default_value_t = 8417)]
    port: u16,
}

impl Serve {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let site = Site::embedded()?;
        let served = self.path.as_deref().map(Served::new).transpose()?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).with_context(|| {
            format!("cannot listen on port {}; choose another with --port", self.port)
        })?;
        let address = listener.local_addr()?;
        let server = Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
        writeln!(std::io::stdout(), "http://{address}/")?;
        if !shared.quiet {
            console::note("Open that address in a browser. Ctrl-C stops the server.");
        }
        std::thread::scope(|scope| {
            for request in server.incoming_requests() {
                // A slow download must not hold up the page.
                scope.spawn(|| respond(request, &site, served.as_ref()));
            }
        });
        Ok(Status::Fine)
    }
}

fn respond(mut request: Request, site: &Site, served: Option<&Served>) {
    let mut response = answer(&mut request, site, served)
        .unwrap_or_else(|error| refusal(500, &format!("{error:#}")));
    for (name, value) in POLICY_HEADERS {
        response.add_header(header(name, value));
    }
    if served.is_some() {
        // A script can read this header of its own page, and so knows to open the mod.
        response.add_header(header("Server-Timing", "mod"));
    }
    // A browser that has gone away needs no answer.
    let _ = request.respond(response);
}

fn answer(request: &mut Request, site: &Site, served: Option<&Served>) -> Result<ResponseBox> {
    if !guard::is_own_page(header_of(request, "Host"), header_of(request, "Origin")) {
        return Ok(refusal(403, "the workbench answers only its own page, on this computer"));
    }
    if let Some(action) = request.url().strip_prefix("/mod/").map(str::to_owned) {
        return Ok(api::answer(request, &action, served));
    }
    if !matches!(request.method(), Method::Get | Method::Head) {
        let refused = refusal(405, "only GET and HEAD are allowed");
        return Ok(refused.with_header(header("Allow", "GET, HEAD")));
    }
    let name = match request.url().split('?').next().unwrap_or_default() {
        "/downloads/" => return own_program(),
        "/" => "index.html",
        path => path.strip_prefix('/').unwrap_or_default(),
    };
    let Some(file) = site.file(name) else {
        return Ok(refusal(404, "the workbench has no such file"));
    };
    let response = match header_of(request, "Accept-Encoding") {
        Some(accepted) if accepted.split(',').any(|encoding| encoding.trim() == "gzip") => {
            Response::from_data(file.gzipped).with_header(header("Content-Encoding", "gzip"))
        }
        _ => Response::from_data(file.plain()?),
    };
    Ok(response.with_header(header("Content-Type", file.media_type)).boxed())
}

/// What the page's link to the console program gives here: the program that is running.
fn own_program() -> Result<ResponseBox> {
    let program = File::open(std::env::current_exe()?).context("cannot read the program")?;
    let disposition = format!("attachment; filename=opsmith-{OS}-{ARCH}{EXE_SUFFIX}");
    let response = Response::from_file(program)
        .with_header(header("Content-Type", "application/octet-stream"))
        .with_header(header("Content-Disposition", &disposition));
    Ok(response.boxed())
}

fn refusal(status: u16, reason: &str) -> ResponseBox {
    Response::from_string(format!("{reason}\n")).with_status_code(status).boxed()
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("our own headers are ASCII")
}

fn header_of<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    let header = request.headers().iter().find(|header| header.field.equiv(name))?;
    Some(header.value.as_str())
}
