//! BOS. A script is indexed with its headers, as the compiler reads it.

mod directives;
mod tree;
mod words;
mod written;

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use opsmith_base::{Diagnostic, Diagnostics, SourceFile, Span};
use opsmith_cob::compile::Front;
use opsmith_cob::preprocess::{Arena, Includes};
use opsmith_cob::syntax::lexer;
use opsmith_cob::syntax::token::{KEYWORDS, Kind as Lexeme};
use opsmith_cob::{Lexed, constants};

use super::{Before, Language};
use crate::ide::builder::Builder;
use crate::ide::index::{Index, Kind, Role, Token, Word};
use crate::ide::rename::Renaming;
use crate::ide::text::{is_word_byte, run_start, starts_in_any_case};
use crate::languages::bos::Search;
use crate::{Job, Toolchain, languages, units};

/// Recoil hands a call of a function that starts so to the game's Lua.
const LUA_PREFIX: &str = "lua_";

pub(super) struct Bos;

impl Language for Bos {
    fn toolchain(&self) -> &'static dyn Toolchain {
        &languages::bos::Bos
    }

    fn index(&self, job: &Job, source: &Arc<SourceFile>) -> Index {
        let options = languages::bos::Bos::options(job).unwrap_or_default();
        let lexed = Arc::new(Lexed::new(Arc::clone(source)));
        let arena = Arena::for_source(&lexed);
        let headers = Headers { search: Search(job), found: RefCell::default() };
        let front = Front::read(&lexed, &options, &headers, &arena, &mut Diagnostics::default());
        let (target, scales) = front.target_and_scales(&options);

        let folds_case = |kind| !matches!(kind, Kind::Macro | Kind::Port | Kind::Constant);
        let mut builder = Builder::new(source, folds_case);
        builder.index.has_includes = lexed.has_hash;
        let mut files = vec![Arc::clone(&lexed)];
        for header in headers.found.take() {
            if builder.add_file(&header.file) as usize == files.len() {
                files.push(header);
            }
        }
        directives::read(&files, &mut builder);
        let walked = tree::walk(&front, scales, &mut builder);
        written::bind_the_rest(&files, walked, &mut builder);
        builder.finish(words::of(target))
    }

    fn tokens(&self, source: &Arc<SourceFile>) -> Vec<Token> {
        let lexed = Lexed::new(Arc::clone(source));
        let (mut tokens, mut end, mut follows_hash) = (Vec::new(), 0, false);
        for token in &lexed.tokens {
            let span = token.place.span;
            push_comments(source.text(), Span { start: end, end: span.start }, &mut tokens);
            let kind = match token.kind {
                Lexeme::End => break,
                kind if follows_hash && kind.is_word() => Kind::Keyword,
                Lexeme::Name => Kind::Name,
                Lexeme::Number | Lexeme::Angle | Lexeme::Length => Kind::Number,
                Lexeme::OpenComment => Kind::Comment,
                _ if source.text()[span.start as usize] == b'"' => Kind::String,
                Lexeme::Hash | Lexeme::Directive => Kind::Keyword,
                kind if kind.is_word() => Kind::Keyword,
                _ => Kind::Operator,
            };
            tokens.push(Token { span, kind });
            (end, follows_hash) = (span.end, token.kind == Lexeme::Hash);
        }
        tokens
    }

    fn expected(&self, before: &Before) -> &'static [Kind] {
        use Kind::*;
        let mut statement = before.backwards().take_while(|text| !b";{}".contains(&text[0]));
        let is_declaring = |text: &[u8]| {
            ["var", "static-var", "piece"].iter().any(|it| text.eq_ignore_ascii_case(it.as_bytes()))
        };
        match &before.last().to_ascii_lowercase()[..] {
            b"#" | b"define" | b"include" => &[],
            b"ifdef" | b"ifndef" | b"undef" | b"defined" => &[Macro],
            last if is_declaring(last) || last == b"," && statement.any(is_declaring) => &[],
            b"call-script" | b"start-script" => &[Function, Macro],
            b"goto" => &[Label],
            b"get" | b"set" => &[Port, Macro, Local, Parameter, Global],
            b"move" | b"turn" | b"spin" | b"stop-spin" | b"scale" | b"wait-for-turn"
            | b"wait-for-move" | b"wait-for-scale" | b"show" | b"hide" | b"cache"
            | b"dont-cache" | b"shade" | b"dont-shade" | b"dont-shadow" | b"explode" | b"from" => {
                &[Piece, Macro]
            }
            b"type" | b"emit-sfx" => &[Macro, Constant, Local, Parameter, Global],
            _ if before.depth() <= 0 => &[Event, Keyword, Macro],
            b";" | b"{" | b"}" => &[Keyword, Local, Parameter, Global, Macro],
            _ => &[Local, Parameter, Global, Piece, Keyword, Macro, Constant],
        }
    }

    /// A header's macro may stand for a built-in constant, and a function may be a call-in.
    fn meaning(&self, index: &Index, kind: Kind, name: &str) -> Option<Word> {
        match kind {
            Kind::Macro | Kind::Port | Kind::Constant => {
                index.word(words::kind_of(constants::named(name.as_bytes())?), name).cloned()
            }
            Kind::Function => index.word(Kind::Event, &words::listed_name(name)?).cloned(),
            _ => None,
        }
    }

    /// A hyphen is part of the word where that makes the start of a keyword.
    fn word_start(&self, text: &[u8]) -> usize {
        let joined = run_start(text, |byte| is_word_byte(byte) || byte == b'-');
        let is_keyword =
            KEYWORDS.iter().any(|(it, _)| starts_in_any_case(it.as_bytes(), &text[joined..]));
        if is_keyword { joined } else { run_start(text, is_word_byte) }
    }

    fn linked(&self, job: &Job, from: &SourceFile, name: &[u8]) -> Option<PathBuf> {
        Some(Search(job).find(name, from).ok()?.file.name().into())
    }

    fn header_extension(&self) -> Option<&'static str> {
        Some("h")
    }

    fn objection(&self, renaming: &Renaming) -> Option<String> {
        let entity = renaming.subject.found().entity();
        let mut names = renaming.names();
        match entity.kind {
            Kind::Function => names
                .find(|name| name.starts_with(LUA_PREFIX))
                .map(|name| format!("Recoil takes `{name}` for a function of the game's Lua")),
            Kind::Macro => names
                .find(|name| ["TA", "TAK"].contains(name))
                .map(|name| format!("`{name}` selects the game")),
            Kind::Piece => piece_left_behind(renaming),
            _ => None,
        }
    }
}

/// The game matches pieces by name, so a script's name for one must follow the model's.
fn piece_left_behind(renaming: &Renaming) -> Option<String> {
    let (old, new) = (&renaming.subject.found().entity().name, renaming.new_name?);
    let declaration = renaming.mentions.iter().find(|it| it.mention.role == Role::Declares)?;
    let after = &declaration.source().text()[declaration.mention.spot.span.range().end..];
    if starts_in_any_case(after.trim_ascii_start(), b"as") {
        return None;
    }
    let users =
        renaming.subject.indexes.iter().filter(|it| !renaming.subject.entities_in(it).is_empty());
    let models =
        users.flat_map(|index| units::find_models(renaming.project, &index.paths[0]).matches);
    let model = models.filter_map(|found| found.path).find(|model| {
        let pieces = units::piece_names(renaming.project, model).unwrap_or_default();
        let has = |name: &str| pieces.iter().any(|piece| piece.eq_ignore_ascii_case(name));
        has(old) && !has(new)
    })?;
    let model = model.file_name()?.display();
    Some(format!("{model} has the piece `{old}` and no `{new}`; rename it in the model first"))
}

/// The lexer keeps no comments, but nothing else in the gap between two tokens has a `/`.
fn push_comments(text: &[u8], mut gap: Span, tokens: &mut Vec<Token>) {
    while let Some(blanks) = text[gap.range()].iter().position(|&byte| byte == b'/') {
        let start = gap.range().start + blanks;
        let span = Span::new(start, start + lexer::skipped(&text[start..gap.range().end]));
        tokens.push(Token { span, kind: Kind::Comment });
        gap.start = span.end;
    }
}

/// Notes each include. One that is missing counts as empty, so that the rest is still read.
struct Headers<'a> {
    search: Search<'a>,
    found: RefCell<Vec<Arc<Lexed>>>,
}

impl Includes for Headers<'_> {
    fn find(&self, name: &[u8], from: &SourceFile) -> Result<Arc<Lexed>, Diagnostic> {
        let header = self.search.find(name, from);
        self.found.borrow_mut().extend(header.iter().cloned());
        header.or_else(|_| Ok(Arc::new(Lexed::new(SourceFile::new("", "")))))
    }
}

/// Where a slice lies in a file's text, if it is a part of it. The place of a node in the tree
/// will not do for a name, since it takes in any parentheses.
fn span_in(file: &SourceFile, part: &[u8]) -> Option<Span> {
    let start = file.text().element_offset(part.first()?)?;
    Some(Span::new(start, start + part.len()))
}
