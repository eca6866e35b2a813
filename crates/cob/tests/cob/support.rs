use std::sync::Arc;

use opsmith_base::{Diagnostic, SourceFile};
use opsmith_cob::compile::Compiled;
use opsmith_cob::decompile::Decompiled;
use opsmith_cob::preprocess::{Includes, missing_include};
use opsmith_cob::{Cob, Dialect, Lexed, Options, Settings, Target, asm};

pub const NAMES: &str = "piece base, a, flare1, flare2; static-var s, b, c, d;\n";

pub struct Headers(pub &'static [(&'static str, &'static str)]);

impl Includes for Headers {
    fn find(&self, name: &[u8], _: &SourceFile) -> Result<Arc<Lexed>, Diagnostic> {
        let found = self.0.iter().find(|(known, _)| known.as_bytes() == name);
        found
            .map(|&(name, text)| Arc::new(Lexed::new(SourceFile::new(name, text))))
            .ok_or_else(|| missing_include(name))
    }
}

pub fn stating(stated: Settings) -> Options {
    Options { stated, ..Options::default() }
}

pub fn on(target: Target) -> Options {
    stating(Settings { target: Some(target), ..Settings::default() })
}

pub fn imitating(dialect: Dialect) -> Options {
    stating(Settings { dialect: Some(dialect), ..Settings::default() })
}

pub fn lexed(text: impl AsRef<[u8]>) -> Lexed {
    Lexed::new(SourceFile::from_saved("u.bos", text.as_ref()))
}

pub fn compile(text: impl AsRef<[u8]>, options: &Options) -> Compiled {
    opsmith_cob::compile(&lexed(text), options, &Headers(&[]))
}

#[track_caller]
pub fn build_with(text: impl AsRef<[u8]>, options: &Options) -> Vec<u8> {
    compile(text, options).outcome.into_result().unwrap_or_else(|errors| panic!("{errors}"))
}

#[track_caller]
pub fn build(text: impl AsRef<[u8]>) -> Vec<u8> {
    build_with(text, &Options::default())
}

pub fn codes(text: &str, options: &Options) -> Vec<&'static str> {
    compile(text, options).outcome.diagnostics.iter().map(|found| found.code).collect()
}

/// The code on one line: a constant as its value, and anything else as mnemonic and operands.
pub fn summary(file: &[u8]) -> String {
    let cob = Cob::read(file).unwrap();
    let words = cob.instructions(0..cob.code.len() as u32).map(|instruction| {
        let name = instruction.op.map_or("?", |op| op.opcode().mnemonic);
        let operands = instruction.operands.iter().map(|&word| (word as i32).to_string());
        [name.to_owned()]
            .into_iter()
            .chain(operands)
            .collect::<Vec<_>>()
            .join(":")
            .replace("PUSH_CONST:", "")
    });
    words.collect::<Vec<_>>().join(" ")
}

/// The code of some statements, without the return that follows them.
#[track_caller]
pub fn code_with(statements: &str, options: &Options) -> String {
    let code = summary(&build_with(format!("{NAMES}F() {{ {statements} return 9; }}"), options));
    code.strip_suffix("9 RETURN").unwrap().trim_end().to_owned()
}

#[track_caller]
pub fn code(statements: &str) -> String {
    code_with(statements, &Options::default())
}

#[track_caller]
pub fn assemble(listing: impl Into<Vec<u8>>) -> Vec<u8> {
    let assembled = asm::assemble(&SourceFile::new("u.coba", listing), &Options::default());
    assembled.outcome.into_result().unwrap_or_else(|errors| panic!("{errors}"))
}

/// Takes a file through a listing and through source, and gives the source.
#[track_caller]
pub fn round_trip(file: &[u8], target: Option<Target>) -> Decompiled {
    let cob = Cob::read(file).unwrap();
    for arrows in [false, true] {
        let style = asm::Style { arrows, function: None };
        let listing = asm::disassemble(&cob, target.unwrap_or(Target::Ta), style).unwrap();
        assert_eq!(assemble(listing), file);
    }
    let source = opsmith_cob::decompile(file, Settings { target, ..Settings::default() });
    let source = source.into_result().unwrap_or_else(|errors| panic!("{errors}"));
    assert_eq!(build(&source.text), file);
    source
}

#[track_caller]
pub fn decompiled(file: &[u8]) -> String {
    String::from_utf8(round_trip(file, None).text).unwrap()
}
