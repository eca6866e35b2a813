//! Calls of built-ins: their counts of arguments, and the file that `exec` loads.

use bstr::ByteSlice;

use super::facts::{Definition, Key, file_name, key};
use super::rules::{ARGUMENT_COUNT, MISSING_FILE};
use super::{Linter, Scope, calls_function, literal_text};
use crate::builtins::Signature;
use crate::syntax::ast::Call;

/// The folders whose files the game or the player writes.
const SETTINGS_FOLDERS: [&[u8]; 2] = [b"prefs", b"config"];

impl<'a> Linter<'_, 'a> {
    pub(super) fn check_call(&mut self, call: &Call, scope: Scope<'a>) {
        match call.namespace {
            Some(namespace) if self.text(namespace.symbol).eq_ignore_ascii_case(b"Parent") => {
                self.check_parent(namespace.span.to(call.name.span), call.name, scope);
            }
            _ => self.check_count(call),
        }
    }

    /// The class of a method's object is unknown, so every built-in of its name must refuse it.
    fn check_count(&mut self, call: &Call) {
        let (name, count) = (self.text(call.name.symbol), call.arguments.len());
        let is_method = call.is_method || call.namespace.is_some();
        let fits_form = |signature: &&Signature| signature.class.is_some() == is_method;
        let mut refusing = None;
        for signature in self.surroundings.builtins().named(name).filter(fits_form) {
            if signature.accepts(count) {
                return;
            }
            refusing = refusing.or(Some(signature));
        }
        let Some(signature) = refusing else { return };
        if is_method && !self.knows_every_function() {
            return;
        }
        let is_redefined = match is_method {
            true => {
                self.indexes().find::<Definition>(&[key(name)]).any(|it| !it.keys[1].is_empty())
            }
            false => {
                self.indexes().find::<Definition>(&[key(name), Key::default()]).next().is_some()
            }
        };
        if is_redefined {
            return;
        }
        let given = count - usize::from(call.is_method);
        let plural = if given == 1 { "" } else { "s" };
        let message = format!("`{}` does not take {given} argument{plural}", signature.name);
        let finding = ARGUMENT_COUNT.finding(message).at(self.source, call.name.span);
        let help = format!("the engine skips this call; its form is `{}`", signature.usage);
        self.findings.push(finding.help(help));
    }

    /// Checks a call whose result is unused; a script that tests it expects the file to be absent.
    pub(super) fn check_exec(&mut self, call: &Call) {
        let symbols = &self.script.symbols;
        // Further arguments are for files of settings, which the game writes.
        let [argument] = call.arguments else { return };
        let Some(path) = literal_text(argument, symbols) else { return };
        if calls_function(call, "exec", symbols)
            && !is_among_settings(path)
            && self.surroundings.lacks(path)
            && self.indexes().find::<Key>(&[key(file_name(path))]).next().is_none()
        {
            let message = format!("there is no script `{}`", path.as_bstr());
            self.findings.push(MISSING_FILE.finding(message).at(self.source, argument.span));
        }
    }
}

fn is_among_settings(path: &[u8]) -> bool {
    let mut folders = path.rsplit(|byte| matches!(byte, b'/' | b'\\')).skip(1);
    folders.any(|folder| SETTINGS_FOLDERS.iter().any(|it| it.eq_ignore_ascii_case(folder)))
}
