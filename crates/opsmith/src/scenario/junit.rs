//! Results as JUnit XML, which CI servers show.

use std::io;
use std::time::Duration;

use opsmith_base::{Diagnostic, Severity};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::TestResult;

/// The results of one scenario file.
#[derive(Clone, Debug)]
pub struct Suite {
    /// The file's path.
    pub path: String,
    /// Its tests.
    pub results: Vec<TestResult>,
}

type Xml = Writer<Vec<u8>>;

/// The XML file for some suites.
pub fn write(suites: &[Suite]) -> io::Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let totals = totals(suites.iter().flat_map(|suite| &suite.results));
    xml.create_element("testsuites")
        .with_attributes(totals.iter().map(|(name, value)| (*name, value.as_str())))
        .write_inner_content(|xml| suites.iter().try_for_each(|suite| write_suite(xml, suite)))?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

fn write_suite(xml: &mut Xml, Suite { path, results }: &Suite) -> io::Result<()> {
    let (path, totals) = (legal(path), totals(results.iter()));
    xml.create_element("testsuite")
        .with_attribute(("name", path.as_str()))
        .with_attributes(totals.iter().map(|(name, value)| (*name, value.as_str())))
        .write_inner_content(|xml| results.iter().try_for_each(|it| write_case(xml, &path, it)))?;
    Ok(())
}

fn write_case(xml: &mut Xml, path: &str, result: &TestResult) -> io::Result<()> {
    let case = xml.create_element("testcase").with_attributes([
        ("name", legal(&result.name).as_str()),
        ("classname", path),
        ("file", path),
        ("line", &result.line.to_string()),
        ("time", &format!("{:.6}", result.time.as_secs_f64())),
    ]);
    let Some(first) = errors(result).next() else { return case.write_empty().map(drop) };
    let shown: Vec<_> = errors(result).map(|error| error.render(path, false)).collect();
    case.write_inner_content(|xml| {
        xml.create_element("failure")
            .with_attributes([("type", first.code), ("message", &legal(&first.message))])
            .write_text_content(BytesText::new(&legal(&shown.join("\n\n"))))
            .map(drop)
    })?;
    Ok(())
}

fn errors(result: &TestResult) -> impl Iterator<Item = &Diagnostic> {
    result.diagnostics.iter().filter(|found| found.severity == Severity::Error)
}

fn totals<'a>(
    results: impl Iterator<Item = &'a TestResult> + Clone,
) -> [(&'static str, String); 3] {
    let seconds = results.clone().map(|result| result.time).sum::<Duration>().as_secs_f64();
    [
        ("tests", results.clone().count().to_string()),
        ("failures", results.filter(|result| !result.has_passed()).count().to_string()),
        ("time", format!("{:.6}", seconds)),
    ]
}

/// XML cannot hold most control characters, even escaped, and TorqueScript's colour codes are such.
fn legal(text: &str) -> String {
    let is_illegal = |it| matches!(it, '\0'..='\x08' | '\x0B'..='\x1F' | '\u{FFFE}' | '\u{FFFF}');
    text.replace(is_illegal, "\u{FFFD}")
}
