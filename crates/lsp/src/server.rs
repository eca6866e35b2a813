//! The life of a server: what it does with each message, and between messages.

use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use opsmith::Settings;
use serde_json::{Value, json};

use crate::capabilities;
use crate::session::{Failure, Session};

/// This much silence means that the typing has paused, and other documents can be checked again.
const PAUSE: Duration = Duration::from_millis(60);

/// How a client left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// After `shutdown`. The protocol asks for exit status 0.
    Orderly,
    /// Without it. The protocol asks for exit status 1.
    Abrupt,
}

pub enum Event {
    Message(Message),
    Malformed(io::Error),
    Closed,
    /// A file changed, and the client would not tell.
    Changed(PathBuf),
}

enum State {
    Waiting(Box<Settings>),
    Serving(Box<Session>),
    ShutDown,
}

pub struct Server<W: Write> {
    output: BufWriter<W>,
    state: State,
    sender: Sender<Event>,
    queue: VecDeque<Event>,
    has_paused: bool,
}

impl<W: Write> Server<W> {
    pub fn new(output: W, flags: Settings, sender: Sender<Event>) -> Self {
        let (output, state) = (BufWriter::new(output), State::Waiting(Box::new(flags)));
        Self { output, state, sender, queue: VecDeque::new(), has_paused: false }
    }

    pub fn run(mut self, events: Receiver<Event>) -> io::Result<Ending> {
        loop {
            events.try_iter().try_for_each(|event| self.enqueue(event))?;
            match self.queue.pop_front() {
                None => self.idle(&events)?,
                Some(Event::Closed) => break,
                Some(Event::Message(Message::Notification(it))) if it.method == "exit" => break,
                Some(event) => self.handle(event)?,
            }
            self.send_outbox()?;
        }
        Ok(if matches!(self.state, State::ShutDown) { Ending::Orderly } else { Ending::Abrupt })
    }

    /// A request that is cancelled while it waits is answered at once, with an error.
    fn enqueue(&mut self, event: Event) -> io::Result<()> {
        self.has_paused = false;
        let Event::Message(Message::Notification(Notification { method, params })) = &event else {
            self.queue.push_back(event);
            return Ok(());
        };
        if method != "$/cancelRequest" {
            self.queue.push_back(event);
            return Ok(());
        }
        let Ok(id) = serde_json::from_value::<RequestId>(params["id"].clone()) else {
            return Ok(());
        };
        let is_it =
            |event: &Event| matches!(event, Event::Message(Message::Request(it)) if it.id == id);
        match self.queue.iter().position(is_it).and_then(|at| self.queue.remove(at)) {
            Some(_) => self.respond(id, Err(Failure::new(ErrorCode::RequestCanceled, "cancelled"))),
            None => Ok(()),
        }
    }

    /// Checks one document, or waits for an event.
    fn idle(&mut self, events: &Receiver<Event>) -> io::Result<()> {
        let mut patience = Duration::MAX;
        if let State::Serving(session) = &mut self.state {
            if session.check_edited() || self.has_paused && session.check_affected() {
                return Ok(());
            }
            if !self.has_paused {
                patience = PAUSE;
            }
        }
        self.has_paused = true;
        events.recv_timeout(patience).map_or(Ok(()), |event| self.enqueue(event))
    }

    fn handle(&mut self, event: Event) -> io::Result<()> {
        match (event, &mut self.state) {
            (Event::Message(Message::Request(Request { id, method, params })), _) => {
                let answer = self.answer(&method, params);
                self.respond(id, answer?)?;
            }
            (Event::Message(Message::Notification(it)), State::Serving(session)) => {
                session.take_note(it)
            }
            (Event::Changed(path), State::Serving(session)) => session.file_changed(&path),
            (Event::Malformed(error), _) => self.reject(&error)?,
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, method: &str, params: Value) -> io::Result<Result<Value, Failure>> {
        let invalid = |cause| Err(Failure::new(ErrorCode::InvalidRequest, cause));
        Ok(match (&mut self.state, method) {
            (State::Waiting(flags), "initialize") => {
                let session = Session::new(&params, Settings::clone(flags), self.sender.clone());
                let answer = capabilities::of_server(&session.client);
                self.state = State::Serving(Box::new(session));
                Ok(answer)
            }
            (State::Waiting(_), _) => {
                Err(Failure::new(ErrorCode::ServerNotInitialized, "`initialize` must come first"))
            }
            (State::Serving(_), "initialize") => invalid("the server is initialized already"),
            (State::Serving(session), "shutdown") => {
                while session.check_edited() {}
                self.send_outbox()?;
                self.state = State::ShutDown;
                Ok(Value::Null)
            }
            (State::Serving(session), _) => session.answer(method, params),
            (State::ShutDown, _) => invalid("the server has shut down"),
        })
    }

    fn respond(&mut self, id: RequestId, answer: Result<Value, Failure>) -> io::Result<()> {
        let response = Response { id, response_result: answer.map_err(|failure| failure.0) };
        Message::from(response).write(&mut self.output)
    }

    /// Answers what is no message. The answer's id is null, which a [`Response`] cannot say.
    fn reject(&mut self, cause: &io::Error) -> io::Result<()> {
        const MAX_CHARACTERS: usize = 200;
        let message: String = cause.to_string().chars().take(MAX_CHARACTERS).collect();
        let error = json!({ "code": ErrorCode::ParseError as i32, "message": message });
        let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
        write!(self.output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        self.output.flush()
    }

    fn send_outbox(&mut self) -> io::Result<()> {
        let State::Serving(session) = &mut self.state else { return Ok(()) };
        session.outbox.drain(..).try_for_each(|message| message.write(&mut self.output))
    }
}
