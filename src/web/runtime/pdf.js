// A figure as PDF, through jsPDF. With its two fonts it is large, so it is loaded at its first use.
import BOLD from "fonts/DejaVuSans-Bold.ttf";
import REGULAR from "fonts/DejaVuSans.ttf";
import { GState, jsPDF } from "jspdf";
import { hex, imageAsPng, trace } from "./png.js";

/**
 * @param {jsPDF} page
 * @param {import("./services.js").Shape} shape
 */
function draw(page, shape) {
  const { x, y, fill, stroke, opacity = 1 } = shape;
  page.setGState(new GState({ opacity, "stroke-opacity": opacity }));
  if (shape.kind === "image") {
    page.addImage(imageAsPng(shape), "PNG", x, y, shape.width, shape.height);
  } else if (shape.kind === "text") {
    const back = (shape.anchor ?? 0) * shape.width;
    page.setFont("DejaVuSans", shape.bold ? "bold" : "normal");
    page.setFontSize(shape.size).setTextColor(hex(fill ?? 0));
    if (shape.turned) page.text(shape.text, x, y + back, { angle: 90 });
    else page.text(shape.text, x - back, y);
  } else if ((fill !== undefined || stroke !== undefined) && (shape.kind === "dot" || shape.points.length > 0)) {
    page.setFillColor(hex(fill ?? 0)).setDrawColor(hex(stroke ?? 0));
    page.setLineWidth(shape.thickness ?? 1).setLineDashPattern(shape.dashed ? [6, 4] : [], 0);
    if (shape.kind === "dot") page.circle(x, y, shape.radius, null);
    else trace(shape, Object.assign(page, { bezierCurveTo: page.curveTo, closePath: page.close }));
    if (stroke === undefined) page.fill();
    else if (fill === undefined) page.stroke();
    else page.fillStroke();
  }
}

/** @param {import("./services.js").Figure} figure */
export function pdf({ width, height, shapes }) {
  const orientation = width > height ? "landscape" : "portrait";
  const page = new jsPDF({ unit: "pt", format: [width, height], orientation, compress: true, putOnlyUsedFonts: true });
  // The date and the identifier are fixed, so that the same picture is the same file.
  page.setCreationDate("D:20000101000000+00'00'").setFileId("0".repeat(32));
  for (const [weight, font] of Object.entries({ normal: REGULAR, bold: BOLD })) {
    page.addFileToVFS(weight, font).addFont(weight, "DejaVuSans", weight);
  }
  page.setLineJoin("round").setFillColor("#ffffff").rect(0, 0, width, height, "F");
  for (const shape of shapes) draw(page, shape);
  return new Uint8Array(page.output("arraybuffer"));
}
