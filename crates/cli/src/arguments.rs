//! The flags that every verb takes.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use opsmith::bwl::Locale;
use opsmith::files::Disk;
use opsmith::inputs::{Found, Selection};
use opsmith::{Form, Project, Settings, Toolchain, languages, settings};

#[derive(clap::Args)]
#[command(next_help_heading = "For all verbs")]
pub struct Shared {
    /// The language, where a file's name does not show it
    #[arg(long, global = true, value_name = "NAME", value_parser = parse_language)]
    pub lang: Option<&'static dyn Toolchain>,
    /// The engine that will run the code
    #[arg(long, global = true, value_name = "NAME", value_parser = settings::parse_target)]
    pub target: Option<String>,
    /// A further folder or archive to search for includes
    #[arg(short = 'I', long, global = true, value_name = "DIR")]
    pub include: Vec<PathBuf>,
    /// A further folder or archive beneath the mod, such as the game's own
    #[arg(long, global = true, value_name = "PATH")]
    pub beneath: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', long, global = true, value_name = "NAME[=VALUE]")]
    pub define: Vec<String>,
    /// BMCL: the game's engine interface, in place of the built-in one
    #[arg(long, global = true, value_name = "FILE")]
    pub interface: Option<PathBuf>,
    /// BWL: the human language of errors and stages, en or es
    #[arg(long, global = true, value_name = "NAME", value_parser = settings::parse_choice::<Locale>)]
    pub locale: Option<Locale>,
    /// Do not search archives for scripts
    #[arg(long, global = true)]
    pub no_archives: bool,
    /// The number of threads [default: all cores]
    #[arg(short, long, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Print only problems
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Print one JSON object for each file
    #[arg(long, global = true)]
    pub json: bool,
}

impl Shared {
    /// The settings that these flags state.
    pub fn settings(&self) -> Settings {
        let defines = self.define.iter().map(|text| text.split_once('=').unwrap_or((text, "1")));
        Settings {
            target: self.target.clone(),
            interface: self.interface.clone(),
            locale: self.locale,
            include: self.include.clone(),
            beneath: self.beneath.clone(),
            defines: defines.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            ..Settings::default()
        }
    }

    /// The file system, under these flags.
    pub fn project(&self) -> Project {
        Project::on_disk(self.settings())
    }

    /// The `searched` forms under `paths`; a file named directly may also have a `named` form.
    pub fn find(&self, paths: &[PathBuf], searched: &[Form], named: &[Form]) -> Found {
        let selection = Selection { language: self.lang, searched, named };
        match self.no_archives {
            true => selection.find_in(&Project::new(Disk, Settings::default()), paths),
            false => selection.find(paths),
        }
    }
}

fn parse_language(name: &str) -> Result<&'static dyn Toolchain, String> {
    languages::named(name).ok_or_else(|| {
        let known: Vec<_> = languages::ALL.iter().map(|language| language.name()).collect();
        format!("the languages are: {}", known.join(", "))
    })
}
