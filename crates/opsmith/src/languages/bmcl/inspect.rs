//! The stages of a BMCL compilation, as text.

use std::fmt::Write;
use std::sync::Arc;

use opsmith_base::printer::Printer;
use opsmith_base::{Outcome, SourceFile};
use opsmith_bmcl::compile::graph::Graph;
use opsmith_bmcl::compile::{compile, field_offset};
use opsmith_bmcl::interface::{ParameterKind, ServiceKind, event_offset};
use opsmith_bmcl::program::Program;
use opsmith_bmcl::syntax::{self, lexer::Lexer};

pub(super) fn tokens(source: &SourceFile) -> Vec<u8> {
    let mut out = Printer::new("", 0);
    for token in Lexer::new(source.text()) {
        _ = write!(out, "{}\t{:?}\t", source.line(token.span.start), token.kind);
        out.put(&source.text()[token.span.range()]).end_line();
    }
    out.finish()
}

pub(super) fn tree(source: &Arc<SourceFile>) -> Outcome<Vec<u8>> {
    let (file, diagnostics) = syntax::parse(source);
    diagnostics.finish(syntax::dump(&file, source))
}

pub(super) fn symbols(program: &Program) -> Vec<u8> {
    let mut out = Printer::new("    ", 0);
    interface_symbols(&mut out, program);
    for (object, layout) in program.objects.iter().zip(compile(program).layouts) {
        let (type_name, name) =
            (&program.interface.types[object.object_type as usize], program.name(object.name));
        _ = writeln!(out, "{type_name} {name}: {} bytes in each instance", layout.size);
        out.indent();
        for (index, &variable) in (0..).zip(&object.variables) {
            out.line(format!(
                "var {} at offset {}",
                program.name(variable),
                layout.variable_offset(index)
            ));
        }
        for context in &object.contexts {
            out.line(format!("context {}", program.name(context.name)));
        }
        for (index, routine) in (0..).zip(&object.routines) {
            let waits = if routine.conduct.waits { ", may wait" } else { "" };
            let line = program.source.line(routine.name.start);
            out.line(format!("{} at line {line}{waits}", program.title(object, index)));
        }
        out.outdent();
    }
    out.finish()
}

fn interface_symbols(out: &mut Printer, program: &Program) {
    out.line("interface").indent();
    for (index, event) in (0..).zip(&program.interface.events) {
        out.line(format!("event {} at offset {}", event.name, event_offset(index)));
    }
    for (index, field) in (0..).zip(&program.interface.fields) {
        out.line(format!("field {} at offset {}", field.name, field_offset(index)));
    }
    for service in &program.interface.services {
        let kind = match service.detail.kind {
            ServiceKind::Action(_) => "action",
            ServiceKind::Command => "command",
            ServiceKind::Query => "query",
        };
        let parameters = service.detail.parameters.iter().map(|(name, kind)| match kind {
            ParameterKind::Integer => name.clone(),
            ParameterKind::Object => format!("{name}: object"),
            ParameterKind::Event => format!("{name}: event"),
        });
        out.line(format!("{kind} {}({})", service.name, parameters.collect::<Vec<_>>().join(", ")));
    }
    out.outdent();
}

pub(super) fn graphs(program: &Program, as_dot: bool) -> Vec<u8> {
    let graphs = program.objects.iter().map(|object| Graph::new(program, object));
    let drawn: Vec<_> =
        graphs.map(|graph| if as_dot { graph.to_dot() } else { graph.to_text() }).collect();
    drawn.join("\n").into_bytes()
}
