// A figure as PNG, drawn on the browser's canvas.
import { encode } from "fast-png";

/** @typedef {import("./services.js").Shape} Shape */

/** @param {number} colour */
export const hex = (colour) => `#${colour.toString(16).padStart(6, "0")}`;

/**
 * @param {Shape} shape
 * @param {{ moveTo: Function, lineTo: Function, bezierCurveTo: Function, closePath: Function }} pen
 */
export function trace({ points, curved, closed }, pen) {
  pen.moveTo(points[0], points[1]);
  const step = curved ? 6 : 2;
  for (let at = 2; at + step <= points.length; at += step) {
    pen[curved ? "bezierCurveTo" : "lineTo"](...points.slice(at, at + step));
  }
  if (closed) pen.closePath();
}

/** @param {Shape} image */
export function imageAsPng({ columns, rows, pixels }) {
  return encode({ width: columns, height: rows, data: pixels, channels: 3 });
}

/**
 * @param {number} width
 * @param {number} height
 */
function newPen(width, height) {
  const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error("this picture is too large for a .png here. Save it as .svg or .pdf.");
  return pen;
}

/**
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {Shape} shape
 */
function draw(pen, shape) {
  pen.globalAlpha = shape.opacity ?? 1;
  pen.fillStyle = hex(shape.fill ?? 0);
  if (shape.kind === "image") {
    const [image, source] = [new ImageData(shape.columns, shape.rows), newPen(shape.columns, shape.rows)];
    image.data.set(image.data.map((_, i) => (i % 4 === 3 ? 255 : shape.pixels[i - (i >> 2)])));
    source.putImageData(image, 0, 0);
    pen.drawImage(source.canvas, shape.x, shape.y, shape.width, shape.height);
  } else if (shape.kind === "text") {
    pen.font = `${shape.bold ? "bold " : ""}${shape.size}px "DejaVu Sans", Verdana, sans-serif`;
    pen.translate(shape.x, shape.y);
    pen.rotate(shape.turned ? -Math.PI / 2 : 0);
    pen.fillText(shape.text, -(shape.anchor ?? 0) * pen.measureText(shape.text).width, 0);
  } else {
    pen.beginPath();
    if (shape.kind === "dot") pen.arc(shape.x, shape.y, shape.radius, 0, 2 * Math.PI);
    else trace(shape, pen);
    if (shape.fill !== undefined) pen.fill();
    pen.strokeStyle = hex(shape.stroke ?? 0);
    pen.lineWidth = shape.thickness ?? 1;
    pen.setLineDash(shape.dashed ? [6, 4] : []);
    if (shape.stroke !== undefined) pen.stroke();
  }
}

/** @param {import("./services.js").Figure} figure */
export function png({ width, height, scale, shapes }) {
  // An SVG holds each of its images as a PNG, and that needs no canvas.
  const [first] = shapes;
  if (shapes.length === 1 && first.columns === width * scale && first.rows === height * scale) return imageAsPng(first);
  if (typeof OffscreenCanvas === "undefined")
    throw new Error("a .png cannot be drawn here, so save it as .svg or .pdf.");
  const pen = newPen(Math.ceil(width * scale), Math.ceil(height * scale));
  Object.assign(pen, { fillStyle: "#fff", lineJoin: "round", imageSmoothingEnabled: false });
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  for (const shape of shapes) {
    pen.setTransform(scale, 0, 0, scale, 0, 0);
    draw(pen, shape);
  }
  const image = pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
  return encode({ width: image.width, height: image.height, data: image.data, channels: 4 });
}
