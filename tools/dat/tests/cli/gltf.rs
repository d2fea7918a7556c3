//! Reads glTF as its specification says, and checks the rules that stored nonsense could break.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use storm_testkit::floats;
use ultraviolet::Vec3;

pub(crate) struct Gltf {
    pub(crate) json: Value,
    buffer: Vec<u8>,
}

/// In the game's axes, placed by its nodes.
pub(crate) struct Triangle {
    pub(crate) corners: [Vec3; 3],
    pub(crate) uvs: [[f32; 2]; 3],
    pub(crate) material: usize,
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

pub(crate) fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

impl Gltf {
    pub(crate) fn read(file: &[u8]) -> Self {
        let Some(rest) = file.strip_prefix(b"glTF\x02\0\0\0") else {
            let json: Value = serde_json::from_slice(file).unwrap();
            let data = json["buffers"][0]["uri"].as_str().unwrap().split_once(";base64,").unwrap().1;
            return Self { buffer: BASE64_STANDARD.decode(data).unwrap(), json };
        };
        let word = |bytes: &[u8]| u32::from_le_bytes(*bytes.first_chunk().unwrap()) as usize;
        let (text, binary) = rest[12..].split_at(word(&rest[4..]));
        assert_eq!((word(rest), word(binary), text.len() % 4), (file.len(), binary.len() - 8, 0));
        assert_eq!([&rest[8..12], &binary[4..8]], [b"JSON", b"BIN\0"]);
        Self { json: serde_json::from_slice(text).unwrap(), buffer: binary[8..].to_vec() }
    }

    fn view(&self, owner: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][index(&owner["bufferView"])];
        assert_eq!(index(&view["byteOffset"]) % 4, 0);
        &self.buffer[index(&view["byteOffset"])..][..index(&view["byteLength"])]
    }

    fn attribute<const N: usize>(&self, accessor: &Value) -> Vec<[f32; N]> {
        let accessor = &self.json["accessors"][index(accessor)];
        let numbers = Vec::from_iter(self.view(accessor).as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)));
        let (min, max) = (floats::<N>(&accessor["min"]), floats::<N>(&accessor["max"]));
        assert!(numbers.iter().enumerate().all(|(at, number)| (min[at % N]..=max[at % N]).contains(number)));
        assert_eq!(numbers.len(), N * index(&accessor["count"]));
        numbers.as_chunks().0.to_vec()
    }

    pub(crate) fn image_of(&self, material: usize) -> Option<image::RgbaImage> {
        let texture = self.json["materials"][material]["pbrMetallicRoughness"].get("baseColorTexture")?;
        let image = &self.json["images"][index(&self.json["textures"][index(&texture["index"])]["source"])];
        Some(image::load_from_memory(self.view(image)).unwrap().into_rgba8())
    }

    pub(crate) fn triangles(&self) -> Vec<Triangle> {
        let mut triangles = Vec::new();
        for root in items(&self.json["scenes"][0]["nodes"]) {
            self.add_node(root, &|point| Vec3::new(point.x, -point.z, point.y), &mut triangles);
        }
        triangles
    }

    fn add_node(&self, node: &Value, outer: &dyn Fn(Vec3) -> Vec3, triangles: &mut Vec<Triangle>) {
        let node = &self.json["nodes"][index(node)];
        let [x, y, z, w] = node.get("rotation").map_or([0.0, 0.0, 0.0, 1.0], floats);
        let [shift, scale] =
            [("translation", 0.0), ("scale", 1.0)].map(|(key, or)| node.get(key).map_or([or; 3], floats));
        let axis = Vec3::new(x, y, z);
        assert!((axis.mag_sq() + w * w - 1.0).abs() < 1e-4);
        let place = |point: Vec3| {
            let point = point * Vec3::from(scale);
            outer(Vec3::from(shift) + point + 2.0 * axis.cross(axis.cross(point) + w * point))
        };
        items(&node["children"]).iter().for_each(|child| self.add_node(child, &place, triangles));
        let Some(mesh) = node.get("mesh") else { return };
        for primitive in items(&self.json["meshes"][index(mesh)]["primitives"]) {
            let [points, normals] =
                ["POSITION", "NORMAL"].map(|name| self.attribute::<3>(&primitive["attributes"][name]));
            let uvs = self.attribute::<2>(&primitive["attributes"]["TEXCOORD_0"]);
            assert!(normals.iter().all(|normal| (Vec3::from(normal).mag() - 1.0).abs() < 1e-4));
            let indices = self.view(&self.json["accessors"][index(&primitive["indices"])]).as_chunks::<4>().0;
            for corners in indices.as_chunks::<3>().0 {
                let corners = corners.map(|word| u32::from_le_bytes(word) as usize);
                let (uvs, material) = (corners.map(|at| uvs[at]), index(&primitive["material"]));
                triangles.push(Triangle { corners: corners.map(|at| place(points[at].into())), uvs, material });
            }
        }
    }
}
