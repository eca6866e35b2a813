use opsmith_cob::like::{conflict, settings_like};
use opsmith_cob::scale::{KNOWN_ANGULAR, KNOWN_LINEAR};
use opsmith_cob::{Cob, Dialect, Options, Rounding, Scale, Scales, Settings, Target};

use crate::support::*;

const SOURCE: &str = "piece a; A() { move a to x-axis [0.1] speed [7]; turn a to x-axis <90> speed <33.3>; sleep 1 - 2*3 + 4; }";

fn like(source: &str, earlier: &[u8]) -> Vec<u8> {
    let choices = settings_like(
        &lexed(source),
        &Options::default(),
        &Headers(&[]),
        &Cob::read(earlier).unwrap(),
        false,
    );
    build_with(source, &stating(choices[0]))
}

#[test]
fn every_known_combination_is_found_again() {
    for (dialect, version) in [(Dialect::None, 4), (Dialect::Scriptor, 6)] {
        for (linear, angular) in KNOWN_LINEAR
            .into_iter()
            .flat_map(|linear| KNOWN_ANGULAR.map(|angular| (linear, angular)))
        {
            for rounding in [Rounding::Single, Rounding::Double, Rounding::Nearest] {
                let settings = Settings {
                    dialect: Some(dialect),
                    version: Some(version),
                    ..Settings::default()
                };
                let earlier = build_with(
                    SOURCE,
                    &stating(settings.with_scales(Scales { linear, angular, rounding })),
                );
                assert_eq!(like(SOURCE, &earlier), earlier);
            }
        }
    }
}

#[test]
fn an_edited_source_keeps_the_settings_and_takes_no_code() {
    let edited = format!("{SOURCE} B() {{ sleep [1]; }}");
    let options = stating(Settings {
        linear: Some(Scale::UNIT_LINEAR),
        ..imitating(Dialect::Scriptor).stated
    });
    assert_eq!(like(&edited, &build_with(SOURCE, &options)), build_with(&edited, &options));
}

#[test]
fn what_the_source_records_is_not_taken_from_the_earlier_build() {
    let source = format!(".version 6\n.linear 100\n{SOURCE}");
    let expected = build(format!(".angular 182\n.rounding double\n{source}"));
    assert_eq!(like(&source, &build_with(SOURCE, &on(Target::Recoil))), expected);
}

#[test]
fn a_default_does_not_change_a_scale_or_version() {
    let refusal = |source: &str, options: &Options, earlier: &Options| {
        conflict(&compile(source, options), &build_with(SOURCE, earlier), "u.cob")
            .map(|error| error.message)
    };
    let (default, recoil) = (Options::default(), on(Target::Recoil));
    let edited = SOURCE.replace("[7]", "[8]");
    assert_eq!(
        refusal(&edited, &default, &recoil).unwrap(),
        "u.cob was evidently built with --linear 65536 --angular 182"
    );
    assert_eq!(
        refusal(SOURCE, &default, &on(Target::Tak)).unwrap(),
        "u.cob was evidently built with --cob-version 6"
    );
    assert_eq!(refusal(&edited, &default, &default), None);
    assert_eq!(
        refusal(SOURCE, &stating(Settings::default().with_scales(Scales::CAVEDOG)), &recoil),
        None
    );
}
