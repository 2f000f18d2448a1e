//! What GameMaker's own names and functions mean.

use std::rc::Rc;

use shadewright_engines::{Condition, Operation, Term};
use shadewright_source::Files;

use super::assets::{Assets, Sort};
use super::tokens::{Kind, tokens};
use super::{colours, state};
use crate::Number;
use crate::reader::script::arithmetic::{self, over, times};
use crate::reader::script::draws::{Act, State};
use crate::reader::script::evaluate::Evaluator;
use crate::reader::script::sends::{Declared, Element};
use crate::reader::script::tree::{Name, Node};
use crate::reader::script::value::{Art, Assumed, Text, Val};
use crate::reader::script::{Language, Traits, lists};

const FUNCTIONS: &str = "shader_get_uniform shader_get_sampler_index get_timer sprite_get_texture \
    surface_get_texture surface_create surface_create_ext sprite_get_uvs texture_get_uvs \
    texture_get_texel_width texture_get_texel_height sprite_get_width sprite_get_height \
    sprite_get_xoffset sprite_get_yoffset sprite_get_number random random_range irandom \
    irandom_range choose array_length array_length_1d array_create asset_get_index method \
    game_get_speed lengthdir_x lengthdir_y is_undefined ds_list_create ds_map_create \
    matrix_build_identity";
/// Those that give the size of what is drawn to, without `_width` or `_height`.
const SIZES: &str =
    "surface_get window_get display_get display_get_gui camera_get_view view_get room";
/// What only the running game knows, whatever a script once assigns to it.
const MOVING: &str = "x y xprevious yprevious direction speed hspeed vspeed bbox_left bbox_top \
    bbox_right bbox_bottom global argument_count";

pub(super) struct GameMaker<'g> {
    pub files: &'g dyn Files,
    pub assets: &'g Assets,
}

/// The axis of a name that ends in one, and the rest of the name.
fn axis(name: &str) -> Option<(usize, &str)> {
    let ends = ["_width", "_height", "_wport", "_hport"]
        .into_iter()
        .enumerate();
    ends.into_iter()
        .find_map(|(at, end)| Some((at % 2, name.strip_suffix(end)?)))
}

impl GameMaker<'_> {
    /// A frame of a sprite.
    pub fn art<'a>(
        &self,
        of: &mut Evaluator<'a>,
        name: &str,
        frame: usize,
        node: Node<'a>,
    ) -> Option<Val<'a>> {
        Some(match self.assets.sprite(self.files, name, frame)? {
            Ok(sprite) => Val::Picture(Rc::new(Art {
                file: sprite.file,
                name: name.into(),
                size: Some(sprite.size),
                origin: Some(sprite.origin),
                shares_page: !sprite.has_own_page,
                made: None,
            })),
            Err(mut error) => {
                of.note(node, error.diagnostics.remove(0).message);
                Val::Unknown
            }
        })
    }

    /// That frame of the same sprite, if its number is known.
    pub fn frame<'a>(
        &self,
        of: &mut Evaluator<'a>,
        sprite: &Val<'a>,
        frame: Option<f64>,
        node: Node<'a>,
    ) -> Val<'a> {
        match (sprite, frame) {
            (Val::Picture(art), Some(frame @ 1.0..)) => {
                self.art(of, &art.name, frame as usize, node)
            }
            _ => None,
        }
        .unwrap_or_else(|| sprite.clone())
    }

    fn asset<'a>(&self, of: &mut Evaluator<'a>, name: &str, node: Node<'a>) -> Option<Val<'a>> {
        match self.assets.named.get(name)?.sort {
            Sort::Sprite => self.art(of, name, 0, node),
            Sort::Object => Some(Val::Instance(name.into(), Assumed::default())),
            Sort::Shader => Some(Val::Shader([Text::of(name)].into())),
            Sort::Other => None,
        }
    }

    fn picture_call<'a>(
        &self,
        of: &Evaluator<'a>,
        name: &str,
        picture: &Val<'a>,
    ) -> Option<Val<'a>> {
        // Any frame of a sprite that is bound stands for it.
        let art = match picture {
            Val::Picture(art) => Some(art),
            _ => None,
        };
        let bound = art.and_then(|art| of.bound.iter().find(|it| it.0.name == art.name));
        let is_drawn = bound.is_none_or(|it| it.1.is_none());
        let texture = |axis| Number::PictureSize(bound.and_then(|it| it.1.clone()), axis);
        // Where another sprite lies on the drawn one's page is settled only when the game is built.
        let is_beside =
            art.is_some() && bound.is_none() && of.bound.iter().any(|it| it.1.is_none());
        let region = |at| match is_drawn && !matches!(picture, Val::Surface(_)) {
            true if is_beside => Number::Unknown,
            true => Number::Input(Term::Region(at)),
            false => Number::Known(if at < 2 { 0.0 } else { 1.0 }),
        };
        let of_both = |operation, a, b| Number::of(operation, vec![a, b]);
        let end = |axis: usize| of_both(Operation::Add, region(axis), region(axis + 2));
        let number = match (name, axis(name)) {
            ("sprite_get_uvs" | "texture_get_uvs", _) => {
                let uncropped = [0.0, 0.0, 1.0, 1.0].map(Number::Known);
                let all = [region(0), region(1), end(0), end(1)]
                    .into_iter()
                    .chain(uncropped);
                return Some(Val::List(all.map(Val::from).collect()));
            }
            (_, Some((axis, "texture_get_texel"))) => over(&Number::Known(1.0), &texture(axis)),
            (_, Some((axis, "sprite_get"))) => match art.filter(|_| bound.is_none()) {
                Some(art) => Number::Known(art.size?[axis]),
                None => of_both(Operation::Multiply, texture(axis), region(axis + 2)),
            },
            ("sprite_get_xoffset", _) => Number::Known(art?.origin?[0] * art?.size?[0]),
            ("sprite_get_yoffset", _) => Number::Known(art?.origin?[1] * art?.size?[1]),
            ("sprite_get_number", _) => {
                Number::Known(self.assets.sprite(self.files, &art?.name, 0)?.ok()?.frames as f64)
            }
            _ => return None,
        };
        Some(number.into())
    }
}

impl Language for GameMaker<'_> {
    fn traits(&self) -> Traits {
        Traits {
            is_zero_false: true,
            has_events: true,
            first_index: 0.0,
            frame_rate: self.assets.frame_rate,
            namers: &["shader_get_uniform", "shader_get_sampler_index"],
            setters: &[
                "shader_set_uniform_f",
                "shader_set_uniform_i",
                "shader_set_uniform_f_array",
                "shader_set_uniform_i_array",
                "shader_set_uniform_matrix_array",
                "texture_set_stage",
            ],
            selectors: &["shader_set", "layer_shader"],
        }
    }

    fn name<'a>(&self, of: &mut Evaluator<'a>, name: &str, node: Node<'a>) -> Option<Val<'a>> {
        let scaled = |term, factor| times(&Number::Input(term), factor).into();
        let pointer = |axis| {
            let middle = Term::Size(axis) / 2.0.into();
            Val::from(Condition::PointerPlaced.select(Term::Pointer(axis), middle))
        };
        Some(match (name, axis(name)) {
            ("current_time", _) => scaled(Term::Time, 1e3),
            ("delta_time", _) => scaled(Term::Delta, 1e6),
            ("room_speed" | "fps", _) => self.assets.frame_rate.into(),
            ("pi", _) => std::f64::consts::PI.into(),
            ("mouse_x", _) => pointer(0),
            ("mouse_y", _) => pointer(1),
            ("application_surface", _) => Val::Surface(None),
            (_, Some((axis, "room"))) => Term::Size(axis).into(),
            (_, Some((axis, "sprite"))) => {
                return self.picture_call(
                    of,
                    ["sprite_get_width", "sprite_get_height"][axis],
                    &Val::Unknown,
                );
            }
            _ if name.starts_with("bm_") => Val::Native(name.into()),
            _ if lists(MOVING, name) => Val::Unknown,
            _ => match colours::named(name) {
                Some(colour) => colour.into(),
                None => self.asset(of, name, node)?,
            },
        })
    }

    fn has_function(&self, name: &str) -> bool {
        [FUNCTIONS, arithmetic::FUNCTIONS]
            .iter()
            .any(|all| lists(all, name))
            || colours::is_function(name)
            || axis(name).is_some_and(|it| lists(SIZES, it.1))
    }

    fn call<'a>(
        &self,
        of: &mut Evaluator<'a>,
        name: &str,
        arguments: &[Val<'a>],
        call: Node<'a>,
    ) -> Vec<Val<'a>> {
        let leg = |length: &Val<'a>, function, angle: &Val<'a>| {
            arithmetic::apply(
                "*",
                &[
                    length.clone(),
                    arithmetic::apply(function, std::slice::from_ref(angle))?,
                ],
            )
        };
        let val = match (name, arguments) {
            ("choose", all) => return all.into(),
            ("shader_get_uniform" | "shader_get_sampler_index", [shader, name]) => name
                .plain()
                .map(|name| Val::Handle(shader.clone().into(), name.into())),
            ("get_timer", _) => Some(times(&Number::Input(Term::Time), 1e6).into()),
            ("game_get_speed", _) => Some(self.assets.frame_rate.into()),
            ("sprite_get_texture", [sprite, frame]) => {
                Some(self.frame(of, sprite, frame.known(), call))
            }
            ("surface_get_texture" | "surface_create" | "surface_create_ext", _) => {
                Some(Val::Surface(None))
            }
            ("random" | "irandom", [high]) => {
                Some(arithmetic::random(&0.0.into(), high, name == "irandom"))
            }
            ("random_range" | "irandom_range", [low, high]) => {
                Some(arithmetic::random(low, high, name == "irandom_range"))
            }
            ("array_length" | "array_length_1d", [list]) => Some(of.length(list)),
            ("array_create" | "ds_list_create" | "ds_map_create", _) => {
                Some(Val::Table(call, Assumed::default()))
            }
            ("matrix_build_identity", _) => Some(Val::List(
                (0..16).map(|at| f64::from(at % 5 == 0).into()).collect(),
            )),
            ("asset_get_index", [name]) => {
                name.plain().and_then(|name| self.asset(of, &name, call))
            }
            ("method", [_, function]) => Some(function.clone()),
            ("is_undefined", [val]) => arithmetic::apply("==", &[val.clone(), Val::Nil]),
            ("lengthdir_x", [length, angle]) => leg(length, "dcos", angle),
            ("lengthdir_y", [length, angle]) => {
                leg(length, "dsin", angle).and_then(|it| arithmetic::apply("-", &[it]))
            }
            _ => match axis(name).filter(|it| lists(SIZES, it.1)) {
                Some((axis, _)) => Some(Term::Size(axis).into()),
                None => (arguments
                    .first()
                    .and_then(|it| self.picture_call(of, name, it)))
                .or_else(|| colours::call(name, arguments))
                .or_else(|| arithmetic::apply(name, arguments)),
            },
        };
        Vec::from_iter(val)
    }

    fn kin(&self, class: &str) -> Vec<Name> {
        self.assets.kin(self.files, class)
    }

    fn starting_values<'a>(
        &self,
        of: &mut Evaluator<'a>,
        class: &str,
        field: &str,
        reader: Node<'a>,
    ) -> Vec<Val<'a>> {
        match field {
            "image_alpha" | "image_xscale" | "image_yscale" => return vec![1.0.into()],
            "image_index" | "image_angle" => return vec![0.0.into()],
            "image_blend" => return Vec::from_iter(colours::named("c_white").map(Val::from)),
            _ if !self.assets.named.contains_key(class) => return Vec::new(),
            _ => {}
        }
        let (all, kin) = (self.assets.objects(self.files), self.kin(class));
        let names = [class].into_iter().chain(kin.iter().map(|it| &**it));
        let value = names
            .filter_map(|it| all.get(it))
            .find_map(|object| match field {
                "sprite_index" => self.asset(of, object.sprite.as_ref()?, reader),
                _ => {
                    let (_, text) = object.variables.iter().find(|it| it.0 == field)?;
                    let all = Vec::from_iter(tokens(text).iter().map(|it| (it.kind, it.text)));
                    match all[..] {
                        // A colour has its alpha in front.
                        [(Kind::Number(number), text), _] if text.starts_with('$') => {
                            Some((number % 16_777_216.0).into())
                        }
                        [(Kind::Number(number), _), _] => Some(number.into()),
                        [(_, "-"), (Kind::Number(number), _), _] => Some((-number).into()),
                        [(_, truth @ ("True" | "False")), _] => {
                            Some(f64::from(truth == "True").into())
                        }
                        [(Kind::Word, name), _] => self.name(of, name, reader),
                        _ => Some(Val::Unknown),
                    }
                }
            });
        Vec::from_iter(value)
    }

    fn pack(&self, setter: &str, values: &[Element], _: Declared) -> Option<Vec<Number>> {
        let number = |it: &Element| match it {
            Element::Number(number) => number.clone(),
            _ => Number::Unknown,
        };
        match values {
            [Element::List(numbers, _)] if setter.ends_with("array") => Some(numbers.clone()),
            _ if setter.ends_with("_f") || setter.ends_with("_i") => {
                Some(values.iter().map(number).collect())
            }
            _ => None,
        }
    }

    fn act<'a>(
        &self,
        of: &mut Evaluator<'a>,
        call: Node<'a>,
        assumed: &Assumed<'a>,
        state: &mut State,
    ) -> Option<Act<'a>> {
        state::act(self, of, call, assumed, state)
    }
}
