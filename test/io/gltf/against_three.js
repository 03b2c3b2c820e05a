// node against_three.js PROGRAM FOLDER...
//
// Compares the normals, tangents, UV sets and colours that `PROGRAM run --dump --attributes` gives for each glTF model
// under the folders with those of three.js: at rest, and at four times in each animation. Directions
// are compared in world space. It takes three and draco3dgltf from NODE_PATH.
'use strict';
const {spawnSync} = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');
const {pathToFileURL} = require('url');

const TOLERANCES = {normal: 2e-3, tangent: 2e-3, uv: 1e-5, color: 1e-5};
const figures = Object.fromEntries(Object.keys(TOLERANCES).map(kind => [kind, {count: 0, worst: 0}]));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'against_three-'));
process.on('exit', () => fs.rmSync(scratch, {recursive: true}));
let THREE;

// three.js's own Draco loader needs a browser's workers.
function dracoLoader(draco) {
    function decodeDracoFile(bytes, done, ids, types) {
        const decoder = new draco.Decoder(), mesh = new draco.Mesh(), geometry = new THREE.BufferGeometry();
        decoder.DecodeArrayToMesh(new Int8Array(bytes), bytes.byteLength, mesh);
        for (const [name, id] of Object.entries(ids)) {
            const attribute = decoder.GetAttributeByUniqueId(mesh, id), numbers = new draco.DracoFloat32Array();
            decoder.GetAttributeFloatForAllPoints(mesh, attribute, numbers);
            const values = globalThis[types[name]].from({length: numbers.size()}, (_, i) => numbers.GetValue(i));
            geometry.setAttribute(name, new THREE.BufferAttribute(values, attribute.num_components()));
        }
        done(geometry);
    }
    return {preload() {}, decodeDracoFile};
}

// Reads buffers from the disk, and leaves images out.
function filePlugin(parser, folder) {
    const loadBuffer = parser.loadBuffer.bind(parser);
    parser.assignTexture = async () => null;
    parser.loadBuffer = async index => {
        const uri = parser.json.buffers[index].uri;
        if (uri === undefined)
            return loadBuffer(index);
        return new Uint8Array(uri.startsWith('data:') ? Buffer.from(uri.split(',')[1], 'base64')
                                                      : fs.readFileSync(path.join(folder, decodeURI(uri)))).buffer;
    };
    return {name: 'files'};
}

const numbersAt = (attribute, i) => Array.from({length: attribute.itemSize}, (_, k) => attribute.getComponent(i, k));

function skinMatrix(mesh, vertex) {
    const sum = new THREE.Matrix4();
    if (!mesh.isSkinnedMesh)
        return sum;
    sum.multiplyScalar(0);
    const {skinIndex, skinWeight} = mesh.geometry.attributes;
    numbersAt(skinIndex, vertex).forEach((joint, k) => sum.elements.forEach((_, i) => {
        sum.elements[i] += skinWeight.getComponent(vertex, k) * mesh.skeleton.boneMatrices[16 * joint + i];
    }));
    return sum.premultiply(mesh.bindMatrixInverse).multiply(mesh.bindMatrix);
}

// What the vertex shader does before the model's matrix. three.js does not morph tangents, but glTF does.
function deformed(mesh, name, vertex) {
    const direction = new THREE.Vector3().fromBufferAttribute(mesh.geometry.attributes[name], vertex);
    const targets = name === 'tangent' ? mesh.userData.tangentTargets : mesh.geometry.morphAttributes[name];
    (targets ?? []).forEach((offsets, i) => offsets && direction.addScaledVector(
        new THREE.Vector3().fromBufferAttribute(offsets, vertex), mesh.morphTargetInfluences[i]));
    return direction.transformDirection(skinMatrix(mesh, vertex));
}

function inWorld(name, direction, matrix) {
    return (name === 'normal' ? direction.applyNormalMatrix(new THREE.Matrix3().getNormalMatrix(matrix))
                              : direction.transformDirection(matrix)).toArray();
}

function compareNode(entry, primitives, note) {
    const ours = entry.mesh?.positions.length ? entry.mesh : entry.instances?.[0].mesh;
    const matrix = new THREE.Matrix4().set(...entry.matrix_world.flat());
    const owners = primitives.flatMap(
        mesh => Array.from({length: mesh.geometry.attributes.position.count}, (_, vertex) => [mesh, vertex]));
    const values = (stem, set) =>
        ours.attributes?.find(each => each.name === (set === 0 ? stem : `${stem}.00${set}`))?.values;
    (ours?.faces.flat() ?? []).forEach((joined, corner) => {
        const [mesh, vertex] = owners[joined], {attributes} = mesh.geometry;
        for (const name of attributes.normal && matrix.determinant() !== 0 ? ['normal', 'tangent'] : []) {
            if (!attributes[name])
                continue;
            const found = ours[`${name}s`][corner];
            note(name, inWorld(name, new THREE.Vector3(...found), matrix).concat(found.slice(3)),
                 inWorld(name, deformed(mesh, name, vertex), mesh.matrixWorld).concat(name === 'normal' ? [] :
                     attributes.tangent.getW(vertex) * Math.sign(skinMatrix(mesh, vertex).determinant())));
        }
        ['uv', 'uv1', 'uv2', 'uv3'].forEach((name, set) => attributes[name] &&
            note('uv', values('UVMap', set)?.[corner], numbersAt(attributes[name], vertex)));
    });
    owners.forEach(([mesh, vertex], joined) => ['color', 'color_1', 'color_2'].forEach((name, set) => {
        if (mesh.geometry.attributes[name])
            note('color', values('Color', set)?.[joined],
                 [...numbersAt(mesh.geometry.attributes[name], vertex), 1].slice(0, 4));
    }));
}

// Gives each node's primitives, by the node's index.
async function primitivesOf({parser, scene}) {
    const nodes = new Map(), byNode = new Map();
    for (const [index, node] of (await parser.getDependencies('node')).entries())
        nodes.set(node, index);
    const drawn = [];
    scene.traverse(object => object.geometry && drawn.push(object));
    for (const mesh of drawn) {
        const index = nodes.get(mesh) ?? nodes.get(mesh.parent) ?? nodes.get(mesh.parent.parent);
        const list = byNode.get(index) ?? byNode.set(index, []).get(index);
        const {targets = []} = parser.json.meshes[parser.json.nodes[index].mesh].primitives[list.length];
        mesh.userData.tangentTargets = await Promise.all(
            targets.map(each => each.TANGENT === undefined ? null : parser.getDependency('accessor', each.TANGENT)));
        list.push(mesh);
    }
    return byNode;
}

// The program plays a model's first animation, so this makes a copy of the model in which that key is spoilt.
function copyAtRest(file, json) {
    const copy = path.join(scratch, path.basename(file));
    fs.writeFileSync(copy, fs.readFileSync(file, 'latin1').replace('"animations"', '"animation_"'), 'latin1');
    for (const {uri} of json.buffers ?? [])
        if (uri !== undefined && !uri.startsWith('data:'))
            fs.cpSync(path.join(path.dirname(file), decodeURI(uri)), path.join(scratch, decodeURI(uri)));
    return copy;
}

// Gives the largest difference of each kind that is past its tolerance.
async function compareModel(program, file, loader) {
    loader.register(parser => filePlugin(parser, path.dirname(file)));
    const gltf = await loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, '');
    const primitives = await primitivesOf(gltf), mixer = new THREE.AnimationMixer(gltf.scene), faults = {};
    // Versions of meshoptimizer round an octahedral direction of 8 bits differently, by up to one step.
    const tolerances = gltf.parser.json.extensionsUsed?.some(name => name.endsWith('_meshopt_compression'))
        ? {...TOLERANCES, normal: 1 / 127, tangent: 1 / 127} : TOLERANCES;
    function note(kind, found, expected) {
        const difference = found ? Math.hypot(...expected.map((each, i) => each - found[i])) : Infinity;
        figures[kind].count++;
        figures[kind].worst = Math.max(figures[kind].worst, difference);
        if (!(difference <= tolerances[kind]))
            faults[kind] = Math.max(faults[kind] ?? 0, difference);
    }
    for (const [index, clip] of [[0, null], ...gltf.animations.entries()]) {
        const times = clip ? [0, 0.13, 0.52, 0.89].map(share => share * clip.duration) : [0];
        const more = clip ? ['--animation', index, '--times', times.join()] : [];
        const model = clip || gltf.animations.length === 0 ? file : copyAtRest(file, gltf.parser.json);
        const run = spawnSync(program, ['run', model, '--dump', '--attributes', ...more], {maxBuffer: 1 << 29});
        if (run.status !== 0)
            return {refused: String(run.error ?? run.stderr)};
        mixer.stopAllAction();
        if (clip)
            mixer.clipAction(clip).play();
        run.stdout.toString().trim().split('\n').forEach((line, frame) => {
            mixer.setTime(times[frame]);
            // glTF's rotations are unit quaternions, but three.js leaves quantised ones as they are.
            gltf.scene.traverse(object => object.quaternion.normalize());
            gltf.scene.updateMatrixWorld(true);
            gltf.scene.traverse(object => object.skeleton?.update());
            for (const entry of Object.values(JSON.parse(line).objects))
                compareNode(entry, primitives.get(entry.node) ?? [], note);
        });
    }
    return faults;
}

async function main(program, ...folders) {
    const home = path.dirname(path.dirname(require.resolve('three')));
    const load = name => import(pathToFileURL(path.join(home, name)));
    THREE = await load('build/three.module.js');
    const {GLTFLoader} = await load('examples/jsm/loaders/GLTFLoader.js');
    const {MeshoptDecoder} = await load('examples/jsm/libs/meshopt_decoder.module.js');
    const draco = dracoLoader(await require('draco3dgltf').createDecoderModule());
    const files = folders.flatMap(folder => fs.readdirSync(folder, {recursive: true})
        .filter(name => /\.gl(b|tf)$/.test(name)).map(name => path.join(folder, name)));
    let failures = 0;
    for (const file of files) {
        const faults =
            await compareModel(program, file, new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(draco));
        if (Object.keys(faults).length !== 0) {
            console.log(file, faults);
            failures++;
        }
    }
    console.table(figures);
    console.log(`${files.length - failures} of ${files.length} models agree`);
    process.exitCode = Number(failures !== 0 || files.length === 0);
}

main(...process.argv.slice(2));
