//! Defining and expanding macros.

use bstr::ByteSlice;
use foldhash::HashMap;
use opsmith_base::Diagnostic;
use opsmith_base::limits::MAX_NESTING;

use super::{Abort, Line, Preprocessor, Via, with_origin};
use crate::Dialect;
use crate::syntax::token::{Kind, Place, Token};

#[derive(Clone, Copy)]
struct Macro<'a> {
    name: Place,
    /// The names and commas between the parentheses, if there are any parentheses.
    parameters: Option<Line<'a>>,
    body: Line<'a>,
}

pub(super) struct Macros<'a> {
    defined: HashMap<&'a [u8], Macro<'a>>,
    /// For each first byte, a bit for each length that a name has had. Most words fail this test.
    shapes: [u32; 128],
    /// The macros that are being expanded, and `None` for each argument that is.
    active: Vec<Option<&'a [u8]>>,
}

impl Default for Macros<'_> {
    fn default() -> Self {
        Self { defined: HashMap::default(), shapes: [0; 128], active: Vec::new() }
    }
}

impl<'a> Macros<'a> {
    #[inline]
    fn get(&self, name: &[u8]) -> Option<&Macro<'a>> {
        let is_possible = self.shapes[usize::from(name[0] & 127)] >> (name.len() % 32) & 1 == 1;
        if is_possible { self.defined.get(name) } else { None }
    }

    fn insert(&mut self, name: &'a [u8], definition: Macro<'a>) -> Option<Macro<'a>> {
        if self.defined.is_empty() {
            self.defined.reserve(200);
        }
        self.shapes[usize::from(name[0] & 127)] |= 1 << (name.len() % 32);
        self.defined.insert(name, definition)
    }

    pub fn is_defined(&self, name: &[u8]) -> bool {
        self.get(name).is_some()
    }

    pub fn undefine(&mut self, name: &[u8]) {
        self.defined.remove(name);
    }
}

impl<'a> Preprocessor<'a, '_, '_> {
    pub(super) fn macro_name(&mut self, line: Line<'a>, directive: Place) -> Option<&'a [u8]> {
        let name = line.get(0).filter(|token| token.kind.is_word());
        if name.is_none() {
            self.error("expected a macro's name after this", directive);
        }
        name.map(|name| self.origins.text(name.place))
    }

    pub(super) fn define(&mut self, line: Line<'a>, directive: Place) {
        let Some(name) = self.macro_name(line, directive) else { return };
        let place = with_origin(&line.tokens[0], line.origin).place;
        let mut definition = Macro { name: place, parameters: None, body: line.from(1) };
        let opens = |token: &Token| {
            token.kind == Kind::OpenParen && token.place.span.start == place.span.end
        };
        if line.tokens.get(1).is_some_and(opens) {
            let close = line.tokens.iter().position(|token| token.kind == Kind::CloseParen);
            let is_in_turn = |(index, token): (usize, &Token)| {
                if index % 2 == 0 { token.kind.is_word() } else { token.kind == Kind::Comma }
            };
            let tokens = close.map(|close| &line.tokens[2..close]);
            let Some(tokens) = tokens.filter(|tokens| tokens.iter().enumerate().all(is_in_turn))
            else {
                return self.error(
                    "a macro's parameters are names in parentheses, with commas between",
                    place,
                );
            };
            definition.parameters = Some(Line { tokens, ..line });
            definition.body = line.from(tokens.len() + 3);
        }
        self.note_game(name);
        let texts = |line: Line<'a>| {
            line.iter().map(|token| self.origins.text(token.place)).collect::<Vec<_>>()
        };
        let earlier = self.macros.insert(name, definition);
        if let Some(earlier) =
            earlier.filter(|earlier| texts(earlier.body) != texts(definition.body))
        {
            let message = format!("`{}` is defined again, differently", name.as_bstr());
            let warning =
                self.origins.locate(Diagnostic::warning("macro-redefined", message), place);
            let file = self.origins.file(earlier.name);
            self.diagnostics.push(warning.label(file, earlier.name.span, "the earlier definition"));
        }
    }

    /// Appends `tokens` with their macros expanded. Tokens of a file get `origin`.
    pub(super) fn expand(
        &mut self,
        tokens: &[Token],
        origin: Option<u32>,
        out: &mut Vec<Token>,
    ) -> Result<(), Abort> {
        let placed = |token: &Token| origin.map_or(*token, |origin| with_origin(token, origin));
        let mut rest = tokens;
        while !rest.is_empty() {
            let plain = self.plain_run(rest, placed);
            out.extend(rest[..plain].iter().map(placed));
            let Some((token, after)) = rest[plain..].split_first() else { break };
            rest = after;
            let mut token = placed(token);
            if !token.kind.is_word() {
                self.stray(token, out);
                continue;
            }
            // An expansion may end in the name of a macro whose arguments follow it here.
            while self.use_macro(token, &mut rest, origin, out)? {
                let is_called = rest.first().is_some_and(|next| next.kind == Kind::OpenParen);
                let takes_arguments = |last: &mut Token| {
                    is_called && self.macro_at(last).is_some_and(|found| found.parameters.is_some())
                };
                let Some(last) = out.pop_if(takes_arguments) else { break };
                token = last;
            }
        }
        Ok(())
    }

    /// How many tokens at the start need only be copied.
    #[inline]
    fn plain_run(&self, tokens: &[Token], placed: impl Fn(&Token) -> Token) -> usize {
        let drops_strays = self.context.dialect.is_scriptor();
        if self.macros.defined.is_empty() && !drops_strays {
            return tokens.len();
        }
        let is_special = |token: &Token| match token.kind {
            Kind::Stray | Kind::Percent | Kind::Caret | Kind::Tilde => drops_strays,
            _ => self.macro_at(&placed(token)).is_some(),
        };
        tokens.iter().position(is_special).unwrap_or(tokens.len())
    }

    #[inline]
    fn macro_at(&self, token: &Token) -> Option<&Macro<'a>> {
        let is_candidate = token.kind.is_word() && !token.is_painted;
        if is_candidate { self.macros.get(self.origins.text(token.place)) } else { None }
    }

    /// Scriptor drops the characters that it does not know.
    fn stray(&mut self, token: Token, out: &mut Vec<Token>) {
        if token.kind != Kind::Stray && self.context.dialect != Dialect::ScriptorOriginal {
            return out.push(token);
        }
        let message =
            format!("Scriptor passes over this `{}`", self.origins.text(token.place).as_bstr());
        self.report(Diagnostic::warning("scriptor-stray", message), token.place);
    }

    /// Expands the macro that `token` names, taking any arguments from `rest`. Tells whether it did.
    fn use_macro(
        &mut self,
        token: Token,
        rest: &mut &[Token],
        origin: Option<u32>,
        out: &mut Vec<Token>,
    ) -> Result<bool, Abort> {
        let name = self.origins.text(token.place);
        let definition = self.macros.defined[name];
        let is_painted = self.macros.active.contains(&Some(name));
        let is_called = rest.first().is_some_and(|next| next.kind == Kind::OpenParen);
        if is_painted || definition.parameters.is_some() && !is_called {
            out.push(Token { is_painted, ..token });
            return Ok(false);
        }
        if self.macros.active.len() >= MAX_NESTING {
            return Err(
                self.abort(format!("macros are nested deeper than {MAX_NESTING}"), token.place)
            );
        }
        self.spend(definition.body.tokens.len(), token.place)?;
        let body_origin =
            self.origins.add(self.origins.file(definition.name), Via::Macro(token.place));
        let body = Line { origin: body_origin, ..definition.body };
        let first = out.len();
        if definition.parameters.is_none() && body.tokens.iter().all(|it| it.kind != Kind::Paste) {
            self.expand_within(Some(name), body.tokens, Some(body_origin), out)?;
        } else if let Some(arguments) = self.arguments(token, definition, rest, origin)? {
            let filled = self.substitute(body, &arguments, token.place)?;
            self.expand_within(Some(name), &filled, None, out)?;
        }
        let Some(first) = out.get_mut(first) else { return Ok(false) };
        first.starts_line = token.starts_line;
        Ok(true)
    }

    fn expand_within(
        &mut self,
        name: Option<&'a [u8]>,
        tokens: &[Token],
        origin: Option<u32>,
        out: &mut Vec<Token>,
    ) -> Result<(), Abort> {
        self.macros.active.push(name);
        self.expand(tokens, origin, out)?;
        self.macros.active.pop();
        Ok(())
    }

    /// Takes a call's arguments from `rest`, by the names of their parameters.
    fn arguments(
        &mut self,
        call: Token,
        definition: Macro<'a>,
        rest: &mut &[Token],
        origin: Option<u32>,
    ) -> Result<Option<Arguments<'a>>, Abort> {
        let Some(parameters) = definition.parameters else { return Ok(Some(Arguments::default())) };
        let (mut values, mut open) = (vec![Vec::new()], 0);
        let mut tokens = rest[1..].iter();
        loop {
            let Some(token) = tokens.next() else {
                return Err(self.unclosed_call(call.place));
            };
            match token.kind {
                Kind::CloseParen if open == 0 => break,
                Kind::Comma if open == 0 => values.push(Vec::new()),
                kind => {
                    open +=
                        i32::from(kind == Kind::OpenParen) - i32::from(kind == Kind::CloseParen);
                    let token = origin.map_or(*token, |origin| with_origin(token, origin));
                    values.last_mut().expect("there is a first argument").push(token);
                }
            }
        }
        self.spend(rest.len() - tokens.len(), call.place)?;
        *rest = tokens.as_slice();
        let names: Vec<_> =
            parameters.iter().step_by(2).map(|it| self.origins.text(it.place)).collect();
        if names.is_empty() && values[0].is_empty() {
            values.remove(0);
        }
        if names.len() != values.len() {
            let (wanted, found) = (names.len(), values.len());
            self.error(
                format!("wrong number of arguments: expected {wanted}, found {found}"),
                call.place,
            );
            return Ok(None);
        }
        Ok(Some(names.into_iter().zip(values).collect()))
    }

    fn unclosed_call(&mut self, place: Place) -> Abort {
        self.error("the arguments of this macro have no `)`", place);
        Abort
    }

    /// A macro's body with its arguments filled in and its `##` applied.
    fn substitute(
        &mut self,
        body: Line<'a>,
        arguments: &Arguments<'a>,
        call: Place,
    ) -> Result<Vec<Token>, Abort> {
        let is_paste =
            |index: usize| body.tokens.get(index).is_some_and(|it| it.kind == Kind::Paste);
        let mut filled = Vec::with_capacity(body.tokens.len());
        let mut operand_start = 0;
        for (index, token) in body.iter().enumerate().filter(|(index, _)| !is_paste(*index)) {
            let (start, follows_paste) = (filled.len(), is_paste(index.wrapping_sub(1)));
            match arguments.get(self.origins.text(token.place)) {
                Some(value) if follows_paste || is_paste(index + 1) => {
                    filled.extend_from_slice(value)
                }
                Some(value) => self.expand_within(None, value, None, &mut filled)?,
                None => filled.push(token),
            }
            self.spend(filled.len() - start, call)?;
            if !follows_paste {
                operand_start = start;
            } else if operand_start < start && start < filled.len() {
                let texts = [start - 1, start].map(|at| self.origins.text(filled[at].place));
                self.spend(texts[0].len() + texts[1].len(), call)?;
                let pasted = self.invent("<pasted>", texts.concat());
                let origin = self.origins.add(&pasted.file, Via::Macro(call));
                let tokens = pasted
                    .content()
                    .iter()
                    .map(|it| Token { starts_line: false, ..with_origin(it, origin) });
                filled.splice(start - 1..=start, tokens);
            }
        }
        Ok(filled)
    }
}

type Arguments<'a> = HashMap<&'a [u8], Vec<Token>>;
