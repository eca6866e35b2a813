//! The requests under `/mod/`, by which the page reaches the files of `serve PATH`.
//!
//! Files travel in bundles: the length of a JSON head as 32 bits, little-endian; the head; and then
//! the files' bytes, one after another. So a whole mod takes one request.

use anyhow::{Context, Result, ensure};
use opsmith::base::limits::MAX_FILE_BYTES;
use serde::Deserialize;
use serde_json::json;
use tiny_http::{Method, Request, Response, ResponseBox};

use super::folder::{Served, Unsaved, version};
use super::{header, header_of, refusal};

/// A page on another origin cannot send a header of its own without asking first, and is refused.
const PROOF_HEADER: &str = "X-Opsmith";
const MAX_REQUEST_BYTES: usize = MAX_FILE_BYTES + (1 << 16);
/// An answer takes no further file once it is this large.
const MAX_ANSWER_BYTES: usize = 256 << 20;

#[derive(Deserialize)]
struct SaveHead {
    path: String,
    version: Option<String>,
}

pub fn answer(request: &mut Request, action: &str, served: Option<&Served>) -> ResponseBox {
    if header_of(request, PROOF_HEADER).is_none() {
        return refusal(403, &format!("the header {PROOF_HEADER} is missing"));
    }
    let Some(served) = served else { return refusal(404, "serve was started with no path") };
    let answered = match (request.method(), action) {
        (Method::Get, "files") => Ok(json_response(&json!(served.list()))),
        (Method::Post, "read") => body(request).and_then(|body| read(served, &body)),
        (Method::Post, "save") => body(request).and_then(|body| save(served, &body)),
        _ => Ok(refusal(404, "there is no such request")),
    };
    answered.unwrap_or_else(|error| refusal(400, &format!("{error:#}")))
}

/// The whole body. One that was cut short must not be taken for a shorter file.
fn body(request: &mut Request) -> Result<Vec<u8>> {
    let length = request.body_length().context("the request must state its length")?;
    ensure!(length <= MAX_REQUEST_BYTES, "the request is over {} MiB", MAX_REQUEST_BYTES >> 20);
    let mut body = vec![0; length];
    request.as_reader().read_exact(&mut body).context("the request was cut short")?;
    Ok(body)
}

fn read(served: &Served, body: &[u8]) -> Result<ResponseBox> {
    let paths: Vec<String> = serde_json::from_slice(body)?;
    let mut contents = Vec::new();
    let describe = |path: &String| {
        if contents.len() >= MAX_ANSWER_BYTES {
            return json!({ "path": path, "error": "the answer is full; ask for it again" });
        }
        match served.read(path) {
            Ok(content) => {
                contents.extend_from_slice(&content);
                json!({ "path": path, "size": content.len(), "version": version(&content) })
            }
            Err(cause) => json!({ "path": path, "error": cause.to_string() }),
        }
    };
    let head = serde_json::to_vec(&paths.iter().map(describe).collect::<Vec<_>>())?;
    let bundle = [&u32::try_from(head.len())?.to_le_bytes()[..], &head, &contents].concat();
    Ok(response(bundle, "application/octet-stream"))
}

fn save(served: &Served, bundle: &[u8]) -> Result<ResponseBox> {
    let parts = bundle
        .split_first_chunk()
        .and_then(|(length, rest)| rest.split_at_checked(u32::from_le_bytes(*length) as usize));
    let (head, content) = parts.context("the bundle is shorter than its head")?;
    let SaveHead { path, version: known } = serde_json::from_slice(head)?;
    Ok(match served.save(&path, known.as_deref(), content) {
        Ok(()) => json_response(&json!({ "version": version(content) })),
        Err(Unsaved::Forbidden(reason)) => refusal(403, &reason),
        Err(Unsaved::Changed) => refusal(409, &format!("{path} has changed on the disk")),
        Err(Unsaved::Failed(reason)) => refusal(500, &reason),
    })
}

fn json_response(value: &serde_json::Value) -> ResponseBox {
    response(value.to_string().into(), "application/json")
}

fn response(bytes: Vec<u8>, media_type: &str) -> ResponseBox {
    let response = Response::from_data(bytes).with_chunked_threshold(usize::MAX);
    response.with_header(header("Content-Type", media_type)).boxed()
}
