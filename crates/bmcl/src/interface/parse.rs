//! Reads an interface file.

use std::sync::Arc;

use bstr::ByteSlice;
use opsmith_base::{Diagnostic, Diagnostics, SourceFile, Span};

use super::{Interface, MAX_PARAMETERS, Member, ParameterKind, Service, ServiceKind, find};
use crate::codes;
use crate::syntax::cursor::{Cursor, Parsed};
use crate::syntax::lexer::{Keyword, Kind, Lexer};

/// The most types, events, fields and routines together. Every table has an entry for each event.
const MAX_MEMBERS: usize = 1024;

/// Adds the declarations of a file to `interface`.
pub(super) fn extend(interface: &mut Interface, source: &Arc<SourceFile>) -> Diagnostics {
    let mut cursor = Cursor::new(source);
    while !cursor.at_end() {
        let start = cursor.token.span;
        let parsed = match cursor.text(start) {
            b"type" => object_type(&mut cursor, interface),
            _ => member(&mut cursor, interface, None),
        };
        if parsed.is_err() {
            cursor.recover(start);
        }
    }
    cursor.diagnostics
}

fn object_type(cursor: &mut Cursor, interface: &mut Interface) -> Parsed<()> {
    check_size(cursor, interface)?;
    cursor.advance();
    let span = cursor.name("the type's name")?;
    let name = spelling(cursor, span);
    let index = interface.types.iter().position(|known| *known == name).unwrap_or_else(|| {
        interface.types.push(name);
        interface.types.len() - 1
    });
    cursor.braced(|_| false, |cursor| member(cursor, interface, Some(index as u32))).map(drop)
}

fn check_size(cursor: &mut Cursor, interface: &Interface) -> Parsed<()> {
    let Interface { types, events, fields, services } = interface;
    if types.len() + events.len() + fields.len() + services.len() < MAX_MEMBERS {
        return Ok(());
    }
    let message = format!("an interface declares at most {MAX_MEMBERS} names");
    Err(cursor.report(Diagnostic::error(codes::LIMIT, message).at(cursor.file, cursor.token.span)))
}

fn member(cursor: &mut Cursor, interface: &mut Interface, owner: Option<u32>) -> Parsed<()> {
    check_size(cursor, interface)?;
    let word = cursor.text(cursor.token.span);
    if !matches!(word, b"event" | b"field" | b"action" | b"command" | b"query") {
        return Err(cursor.expected("`event`, `field`, `action`, `command` or `query`"));
    }
    cursor.advance();
    let span = cursor.name("a name")?;
    let is_routine = !matches!(word, b"event" | b"field");
    let parameters = if is_routine { cursor.list(parameter)? } else { Vec::new() };
    let description = trailing_comment(cursor);
    cursor.semicolon()?;

    let declaration = Declaration { name: spelling(cursor, span), description, owner };
    let problem = match word {
        b"event" => {
            declaration.add_to(&mut interface.events, None);
            None
        }
        b"field" => {
            declaration.add_to(&mut interface.fields, ());
            None
        }
        _ if parameters.len() > MAX_PARAMETERS => {
            let message = format!("a routine of the game has at most {MAX_PARAMETERS} parameters");
            Some(Diagnostic::error(codes::LIMIT, message))
        }
        _ => add_service(interface, word, declaration, parameters),
    };
    if let Some(problem) = problem {
        cursor.report(problem.at(cursor.file, span));
    }
    Ok(())
}

/// Adds a routine, and for an action its end event. Gives an error if it disagrees with an
/// earlier declaration.
fn add_service(
    interface: &mut Interface,
    word: &[u8],
    declaration: Declaration,
    parameters: Vec<(String, ParameterKind)>,
) -> Option<Diagnostic> {
    let name = declaration.name.clone();
    let kind = match word {
        b"command" => ServiceKind::Command,
        b"query" => ServiceKind::Query,
        _ => {
            let description = format!("`{name}` is done");
            let end = Declaration { name: format!("end{name}"), description, ..declaration };
            ServiceKind::Action(end.add_to(&mut interface.events, None))
        }
    };
    let kinds = |list: &[(String, ParameterKind)]| list.iter().map(|(_, kind)| *kind).collect();
    let wanted: Vec<_> = kinds(&parameters);
    let service = declaration.add_to(&mut interface.services, Service { kind, parameters });
    if let ServiceKind::Action(end) = kind {
        interface.events[end as usize].detail = Some(service);
    }
    let first = &interface.services[service as usize].detail;
    (first.kind != kind || kinds(&first.parameters) != wanted).then(|| {
        Diagnostic::error(
            codes::DUPLICATE_NAME,
            format!("`{name}` is already declared differently"),
        )
        .help("types that share a routine must agree on its kind and parameters")
    })
}

struct Declaration {
    name: String,
    description: String,
    owner: Option<u32>,
}

impl Declaration {
    /// Adds a member, or gives an existing one to one more type. Gives its index.
    fn add_to<T>(self, members: &mut Vec<Member<T>>, detail: T) -> u32 {
        let Self { name, description, owner } = self;
        let index = find(members, &name).unwrap_or_else(|| {
            members.push(Member { name, description, types: Some(Vec::new()), detail });
            members.len() as u32 - 1
        });
        match (&mut members[index as usize].types, owner) {
            (Some(types), Some(owner)) if !types.contains(&owner) => types.push(owner),
            (types, None) => *types = None,
            _ => {}
        }
        index
    }
}

fn parameter(cursor: &mut Cursor) -> Parsed<(String, ParameterKind)> {
    let name = cursor.name("a parameter's name")?;
    let kind = if !cursor.eat(b':') || cursor.eat_keyword(Keyword::Integer) {
        ParameterKind::Integer
    } else if cursor.eat_keyword(Keyword::Event) {
        ParameterKind::Event
    } else if cursor.text(cursor.token.span) == b"object" {
        cursor.advance();
        ParameterKind::Object
    } else {
        return Err(cursor.expected("`integer`, `object` or `event`"));
    };
    Ok((spelling(cursor, name), kind))
}

/// The comment that follows the present token on its line.
fn trailing_comment(cursor: &Cursor) -> String {
    let rest = &cursor.file.text()[cursor.token.span.end as usize..];
    let next = Lexer::new(rest).token();
    if next.kind != Kind::Comment
        || rest[..next.span.start as usize].find_byteset(b"\r\n").is_some()
    {
        return String::new();
    }
    rest[next.span.range()][1..].to_str_lossy().trim().to_owned()
}

fn spelling(cursor: &Cursor, span: Span) -> String {
    cursor.text(span).to_str_lossy().into_owned()
}
