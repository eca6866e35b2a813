//! A model that is bound to a script.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use opsmith_assets::model::{Format, Model};
use opsmith_assets::texture::{Coat, Color};
use opsmith_base::Diagnostic;
use opsmith_cob_vm::{Bone, Program, Skeleton};

use super::{MODELS, enclosing, find_models, wardrobe};
use crate::Project;
use crate::layers::Layers;
use crate::project::folder_of;

/// A model, and how one program moves it.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The model.
    pub model: Arc<Model>,
    /// Its file; `None` for boxes.
    pub path: Option<PathBuf>,
    /// It has a bone for each piece of the model, at the same index.
    pub skeleton: Arc<Skeleton>,
    /// Where textures are looked for.
    roots: Vec<PathBuf>,
}

impl Figure {
    /// The likeliest model of the script at `script`, if it has any.
    pub fn find(
        project: &Project,
        script: &Path,
        program: &Program,
    ) -> Result<Option<Self>, Diagnostic> {
        let path = find_models(project, script).best().and_then(|found| found.path.clone());
        path.map(|path| Self::open(project, &path, program)?.in_mod_of(project, script)).transpose()
    }

    /// The model at `path`, with the textures of its own mod.
    pub fn open(project: &Project, path: &Path, program: &Program) -> Result<Self, Diagnostic> {
        let model = super::model(project, path)?;
        let skeleton = Arc::new(Skeleton::new(program, bones(&model)));
        let folder = project.canonical(folder_of(path));
        let root = enclosing(&folder, MODELS).map_or(&*folder, folder_of).to_owned();
        Ok(Self { model, path: Some(path.to_owned()), skeleton, roots: vec![root] })
    }

    /// This figure with the textures of a script's mod, and of what lies beneath that, first.
    pub fn in_mod_of(mut self, project: &Project, script: &Path) -> Result<Self, Diagnostic> {
        let job = project.job(script, Vec::new())?;
        let mut roots = job.layers().roots().to_vec();
        self.roots.retain(|root| !roots.contains(root));
        roots.append(&mut self.roots);
        Ok(Self { roots, ..self })
    }

    /// A box for each piece of a program.
    pub fn boxes(program: &Program) -> Self {
        let model = Arc::new(Model::boxes(program.pieces()));
        let after_root = (1..model.pieces.len()).map(Some).collect();
        let skeleton = Arc::new(Skeleton::bound(program, bones(&model), after_root));
        Self { model, path: None, skeleton, roots: Vec::new() }
    }

    /// The same model for another program, such as the script after an edit. Nothing is read.
    #[must_use]
    pub fn for_program(&self, program: &Program) -> Self {
        if self.model.format == Format::Boxes {
            return Self::boxes(program);
        }
        Self { skeleton: Arc::new(Skeleton::new(program, bones(&self.model))), ..self.clone() }
    }

    /// The look of each of the model's paints for a team. A texture that cannot be had is grey.
    pub fn coats(&self, project: &Project, team: Color) -> Vec<Coat> {
        self.coats_or_errors(project, team).into_iter().map(Result::unwrap_or_default).collect()
    }

    /// [`Self::coats`], with the reason for each texture that cannot be had.
    pub fn coats_or_errors(&self, project: &Project, team: Color) -> Vec<Result<Coat, Diagnostic>> {
        wardrobe::coats(project, &Layers::new(project, &self.roots), &self.model.paints, team)
    }
}

fn bones(model: &Model) -> Vec<Bone> {
    let bones = model.pieces.iter().map(|piece| Bone {
        name: piece.name.clone(),
        parent: piece.parent,
        offset: piece.offset,
        is_marker: piece.points.len() < 3,
    });
    bones.collect()
}
