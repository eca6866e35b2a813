//! What the parser says about bad source, and how it gets going again.

use bstr::ByteSlice;
use opsmith_base::limits::MAX_NESTING;
use opsmith_base::{Diagnostic, Span};

use super::{ENGINE_TOKEN_BYTES, Parse, Parser, Reported};
use crate::syntax::{Token, TokenKind as Kind};
use crate::target::{Syntax, TARGETS};

/// The most bytes of a token that a message quotes.
const QUOTED_BYTES: usize = 32;

/// Words that start a statement or an expression in Torque engines later than any target.
const LATER_WORDS: [&[u8]; 2] = [b"foreach", b"singleton"];

pub(super) const ARROW_ADVICE: &str = "`->` and `-->` come from a later Torque than any target";

impl Parser<'_> {
    #[cold]
    pub(super) fn report(&mut self, error: Diagnostic) -> Reported {
        if self.last_error.replace(self.token.span) != Some(self.token.span) {
            self.diagnostics.push(error);
        }
        if self.diagnostics.is_full() {
            self.give_up();
        }
        Reported
    }

    /// Skips the rest of the source without a word more.
    fn give_up(&mut self) {
        while self.token.kind != Kind::End {
            self.token = self.lexer.token();
        }
        self.next = self.ahead.len();
        self.last_error = Some(self.token.span);
    }

    #[cold]
    pub(super) fn fail(&mut self, span: Span, message: &str, help: &str) -> Reported {
        self.report(Diagnostic::error("syntax", message).at(self.source, span).help(help))
    }

    #[cold]
    pub(super) fn too_deep(&mut self) -> Reported {
        let message = format!("this is nested more than {MAX_NESTING} levels deep");
        self.diagnostics
            .push(Diagnostic::error("too-deep", message).at(self.source, self.token.span));
        self.give_up();
        Reported
    }

    /// Reports `feature` unless the target's language is at least `needed`. Parsing goes on.
    pub(super) fn require(&mut self, needed: Syntax, span: Span, feature: &str, instead: &str) {
        if self.target.syntax >= needed {
            return;
        }
        let later = TARGETS.iter().filter(|target| target.syntax >= needed);
        let later: Vec<_> = later.map(|target| target.name).collect();
        let message = format!("target `{}` does not have {feature}", self.target.name);
        let error = Diagnostic::error("later-syntax", message).at(self.source, span).help(instead);
        self.diagnostics.push(error.help(format!("these targets do: {}", later.join(", "))));
    }

    #[cold]
    pub(super) fn missing(&mut self, kind: Kind) -> Reported {
        self.unexpected(&format!("`{}`", kind.spelling().unwrap_or_default()))
    }

    #[cold]
    pub(super) fn missing_name(&mut self, what: &str) -> Reported {
        let text = self.text_of(self.token);
        if !text.first().is_some_and(u8::is_ascii_alphabetic) {
            return self.unexpected(what);
        }
        let message = format!("expected {what}, but `{}` is a keyword", text.as_bstr());
        self.fail(
            self.token.span,
            &message,
            "change the case of a letter: names ignore it, and keywords do not",
        )
    }

    /// Takes the `;` that ends a statement. One that is missing at the end of a line or block is
    /// reported, and parsing goes on as if it were there.
    #[inline(always)]
    pub(super) fn semicolon(&mut self) -> Parse<()> {
        if self.eat(Kind::Semicolon) { Ok(()) } else { self.missing_semicolon() }
    }

    #[cold]
    fn missing_semicolon(&mut self) -> Parse<()> {
        let end = self.previous.span.end;
        let gap = &self.text[end as usize..self.token.span.start as usize];
        let is_line_end = gap.find_byteset(b"\r\n").is_some() && !self.at(Kind::OpenBrace);
        if !(is_line_end || self.at(Kind::CloseBrace) || self.at(Kind::End))
            || self.at(Kind::Illegal)
        {
            return Err(self.missing(Kind::Semicolon));
        }
        self.report(Diagnostic::error("syntax", "expected `;`").label(
            self.source,
            Span { start: end, end },
            "add it here",
        ));
        Ok(())
    }

    /// Reports that the next token is not what was `expected`.
    #[cold]
    pub(super) fn unexpected(&mut self, expected: &str) -> Reported {
        let text = self.text_of(self.token);
        let quoted = text[..text.len().min(QUOTED_BYTES)].to_str_lossy();
        let message = match (self.token.kind, text) {
            (Kind::End, _) => format!("expected {expected}, but the file ends"),
            (Kind::Illegal, [b'"' | b'\'', ..]) => "this string does not end on its line".into(),
            (Kind::Illegal, [b'/', b'*', ..]) => "this comment does not end".into(),
            (Kind::Illegal, [b'$' | b'%', ..]) => {
                "a variable's name must start with a letter or `_`".into()
            }
            (Kind::Illegal, _) => {
                format!("`{}` has no meaning outside a string", quoted.escape_debug())
            }
            _ => format!("expected {expected}, found `{quoted}`"),
        };
        let mut error = Diagnostic::error("syntax", message).at(self.source, self.token.span);
        error.help.extend(self.advice());
        self.report(error)
    }

    /// A likely cause for the next token being out of place.
    fn advice(&self) -> Option<String> {
        let (before, text) = (self.text_of(self.previous), self.text_of(self.token));
        let advice = match (self.previous.kind, self.token.kind) {
            (_, Kind::Word) if text == b"in" => return Some(later_word(b"foreach")),
            (Kind::Operator(_), Kind::Operator(_)) if text == b">" => ARROW_ADVICE,
            (Kind::Variable, _) if before.contains(&b':') && !before.contains_str("::") => {
                "a variable's name can hold `:`, so put a space before the `:` of `?:`"
            }
            (_, Kind::Variable) if text[0] == b'%' && self.previous.line == self.token.line => {
                "an operator is missing; for a remainder, put a space after `%`"
            }
            (_, Kind::Increment | Kind::Decrement) => {
                "`++` and `--` go after a variable or a field"
            }
            (_, Kind::Operator(_)) if text == b"+" => "there is no prefix `+`",
            (Kind::CloseBracket, Kind::OpenBracket) => "write several subscripts as `[a, b]`",
            (_, Kind::OpenBracket) => "only a variable or a field takes a subscript",
            (Kind::Comma, Kind::CloseParen) => "remove the last comma",
            (_, Kind::Word) => {
                return self.miscased(self.token).or_else(|| self.miscased(self.previous));
            }
            _ => return self.miscased(self.previous),
        };
        Some(advice.into())
    }

    /// Advice for a word that would be a keyword in another letter case, or in a later engine.
    pub(super) fn miscased(&self, token: Token) -> Option<String> {
        let text = Some(self.text_of(token)).filter(|_| token.kind == Kind::Word)?;
        if text == b"do" {
            return Some("`do` loops came with Torque 1.4 (target `tge14`); use `while`".into());
        }
        if LATER_WORDS.contains(&text) {
            return Some(later_word(text));
        }
        let spellings = [text.to_ascii_lowercase(), text.to_ascii_uppercase()];
        let keyword = spellings.iter().find(|word| Kind::is_keyword(word, self.target.syntax))?;
        Some(format!("keywords are case-sensitive: write `{}`", keyword.as_bstr()))
    }

    /// Skips what remains of the statement that began at `start`: to its `;`, or past its block.
    #[cold]
    pub(super) fn skip_statement(&mut self, start: Token) {
        let mut open_braces = 0_usize;
        let mut in_header = start.kind == Kind::For;
        loop {
            let kind = self.token.kind;
            let has_moved = self.token.span != start.span;
            let starts_line = has_moved && open_braces == 0 && self.token.line > self.previous.line;
            match kind {
                Kind::End => return,
                Kind::Function | Kind::Package if has_moved && self.previous.kind != Kind::Dot => {
                    return;
                }
                Kind::CloseBrace if open_braces == 0 && has_moved => return,
                Kind::If
                | Kind::For
                | Kind::While
                | Kind::Switch
                | Kind::SwitchText
                | Kind::Return
                | Kind::Case
                    if starts_line =>
                {
                    return;
                }
                Kind::OpenBrace => open_braces += 1,
                Kind::CloseBrace => open_braces = open_braces.saturating_sub(1),
                Kind::CloseParen => in_header = false,
                _ => {}
            }
            let is_open_string =
                kind == Kind::Illegal && matches!(self.text_of(self.token)[0], b'"' | b'\'');
            self.advance();
            if open_braces == 0 && kind == Kind::CloseBrace {
                self.eat(Kind::Semicolon);
            }
            let ends = kind == Kind::CloseBrace
                || is_open_string
                || (kind == Kind::Semicolon && !in_header);
            if open_braces == 0 && ends && !self.at(Kind::Else) {
                return;
            }
        }
    }

    #[cold]
    pub(super) fn remark_on(&mut self, token: Token, is_long: bool) {
        if token.kind == Kind::BlockComment {
            self.require(
                Syntax::LateTorque,
                token.span,
                "`/* */` comments",
                "start each line with `//`",
            );
        } else if is_long && token.kind != Kind::Illegal {
            let message = format!(
                "the game's compiler has no room for a token of {ENGINE_TOKEN_BYTES} bytes or more"
            );
            self.warn("engine-limit", token.span, message, "split it, or ship only the `.dso`");
        }
    }

    /// Warns of the bytes that the engine takes for the end of the source.
    pub(super) fn warn_of_end_bytes(&mut self) {
        let end = self.text.len();
        if self.source.text()[end..].iter().any(|&byte| byte > b' ') {
            let message = "a NUL byte ends the source, so what follows is not compiled";
            self.warn("early-end", Span::new(end, end + 1), message, "remove the byte");
        }
        if let Some(at) = memchr::memchr(0xFF, self.text) {
            let message = "the game's compiler mistakes the byte 0xFF for the end of the source";
            self.warn("early-end", Span::new(at, at + 1), message, "in a string, write `\\xFF`");
        }
    }
}

fn later_word(word: &[u8]) -> String {
    format!("`{}` comes from a later Torque than any target", word.as_bstr())
}
