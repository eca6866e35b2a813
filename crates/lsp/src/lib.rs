//! The Language Server Protocol over [`opsmith::ide`]. No other crate knows the protocol.
//!
//! One thread reads messages, and another answers them in order. Diagnostics are worked out when
//! no message waits, so a burst of edits costs one check.

mod capabilities;
mod convert;
mod documents;
mod requests;
mod server;
mod session;
mod tokens;
mod uris;
mod watch;

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc;
use std::thread;

use opsmith::Settings;
use opsmith::batch::STACK_BYTES;

pub use self::server::Ending;
use self::server::{Event, Server};

/// Serves one editor until it says `exit` or closes `input`. `flags` win over any settings file.
pub fn serve(
    input: impl Read + Send + 'static,
    output: impl Write + Send,
    flags: Settings,
) -> io::Result<Ending> {
    let (sender, events) = mpsc::channel();
    let inbox = sender.clone();
    thread::spawn(move || {
        let mut input = BufReader::new(input);
        loop {
            let event = match lsp_server::Message::read(&mut input) {
                Ok(Some(message)) => Event::Message(message),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => Event::Malformed(error),
                Ok(None) | Err(_) => return inbox.send(Event::Closed).ok(),
            };
            inbox.send(event).ok()?;
        }
    });
    thread::scope(|scope| {
        let answering = thread::Builder::new().stack_size(STACK_BYTES);
        let answering =
            answering.spawn_scoped(scope, || Server::new(output, flags, sender).run(events))?;
        answering.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
