//! The language server's speed, as an editor meets it: through the protocol, on the clock.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use lsp_server::{Message, Notification, Request};
use opsmith::base::SourceFile;
use opsmith::ide::decode;
use opsmith::{Form, Project, Settings, languages};
use serde_json::{Value, json};

use crate::measure::{median, opsmith_binary};
use crate::sets::{self, Set};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Speed {
    /// The folder that holds `bos` and `torque`, each with a folder for each set of real files
    corpus: PathBuf,
    /// How many of the largest sources of each language to edit
    #[arg(long, default_value_t = 2)]
    largest: usize,
    /// How often to repeat each measure
    #[arg(long, default_value_t = 21)]
    rounds: usize,
}

impl Speed {
    pub fn run(&self) -> Result<()> {
        let (binary, corpus) = (opsmith_binary()?, self.corpus.canonicalize()?);
        let mut table = Table::start();
        for language in ["bos", "torque"] {
            let (folder, sets) = (corpus.join(language), sets::of(&corpus, language)?);
            for file in largest_sources(&folder, language).into_iter().take(self.largest) {
                let set = sets.iter().find(|it| file.starts_with(&it.folder));
                let client = Client::start(&binary, &corpus, set.context("a set is a folder")?)?;
                self.edit(client, &file, file.strip_prefix(&folder)?, &mut table)?;
            }
        }
        let retail = Set { folder: corpus.join("torque/t2-retail"), target: "t2" };
        let seconds = self.time(|_| {
            Client::start(&binary, &corpus, &retail)?
                .request("workspace/symbol", json!({ "query": "onAdd" }))
        })? / 1000.0;
        let measure = "`t2-retail`, from starting the server to a search of its symbols";
        table.row(measure, format!("{seconds:.3} s"), "0.3 s", seconds < 0.3);
        table.finish()
    }

    /// Types a space in the middle of a file, and asks what an editor asks after a keystroke.
    fn edit(&self, mut client: Client, file: &Path, name: &Path, table: &mut Table) -> Result<()> {
        let source = SourceFile::from_saved("", &std::fs::read(file)?);
        let (text, uri) = (decode(source.text()), uri(file));
        let document = json!({ "uri": uri, "languageId": "", "version": 0, "text": text });
        let start = Instant::now();
        client.notify_and_wait("textDocument/didOpen", json!({ "textDocument": document }))?;
        let opening = start.elapsed().as_secs_f64() * 1000.0;

        let position = json!({ "line": source.line_count() / 2, "character": 0 });
        let keystroke = |round: usize| {
            let changes = json!([{ "range": { "start": position, "end": position }, "text": " " }]);
            json!({ "textDocument": { "uri": uri, "version": round + 1 }, "contentChanges": changes })
        };
        let editing =
            self.time(|it| client.notify_and_wait("textDocument/didChange", keystroke(it)))?;
        let measure =
            format!("an edit to diagnostics: `{}`, {} kB", name.display(), text.len() / 1000);
        table.row(measure, format!("{editing:.1} ms"), "10 ms", editing < 10.0);
        table.figure("opening it, to diagnostics", format!("{opening:.0} ms"));
        for method in ["completion", "semanticTokens/full"] {
            let milliseconds = self.time(|round| {
                client
                    .send(Notification::new("textDocument/didChange".into(), keystroke(round)))?;
                let params = json!({ "textDocument": { "uri": uri }, "position": position });
                client.request(&format!("textDocument/{method}"), params)
            })?;
            table.figure(format!("an edit to `{method}`"), format!("{milliseconds:.1} ms"));
        }
        Ok(())
    }

    /// The median, in milliseconds.
    fn time(&self, mut work: impl FnMut(usize) -> Result<()>) -> Result<f64> {
        let timed = |round| {
            let start = Instant::now();
            work(round).map(|()| start.elapsed().as_secs_f64() * 1000.0)
        };
        Ok(median((0..self.rounds).map(timed).collect::<Result<Vec<_>>>()?.into_iter()))
    }
}

fn largest_sources(folder: &Path, language: &str) -> Vec<PathBuf> {
    let mut files = Project::on_disk(Settings::default()).files_under(folder);
    files.retain(|it| {
        languages::of_path(it)
            .is_some_and(|(of, form)| of.name() == language && form == Form::Source)
    });
    files.sort_by_cached_key(|it| std::cmp::Reverse(it.metadata().map_or(0, |about| about.len())));
    files
}

/// The server takes any character but `%` as it is.
fn uri(path: &Path) -> String {
    format!("file://{}", path.to_string_lossy().replace('%', "%25"))
}

struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Client {
    fn start(binary: &Path, corpus: &Path, set: &Set) -> Result<Self> {
        let mut command = Command::new(binary);
        command.args(["lsp", "--target", set.target, "-I"]).arg(corpus.join(sets::RETAIL_SCRIPTS));
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(server.stdout.take().context("the output is piped")?);
        let mut client = Self { server, output };
        let root = uri(&set.folder);
        client.request("initialize", json!({ "rootUri": root, "capabilities": {} }))?;
        Ok(client)
    }

    fn send(&mut self, message: impl Into<Message>) -> Result<()> {
        let input = self.server.stdin.as_mut().context("the input is piped")?;
        Ok(message.into().write(&mut std::io::BufWriter::new(input))?)
    }

    fn receive(&mut self) -> Result<Message> {
        Message::read(&mut self.output)?.context("the server has ended")
    }

    fn request(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(Request::new(1.into(), method.to_owned(), params))?;
        loop {
            if let Message::Response(response) = self.receive()? {
                return response.response_result.map(drop).map_err(|error| anyhow!(error.message));
            }
        }
    }

    /// Sends a notification, and waits for the diagnostics that follow.
    fn notify_and_wait(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(Notification::new(method.to_owned(), params))?;
        self.receive().map(drop)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
