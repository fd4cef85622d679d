import { Services } from "../../../lib/engine/services.ts";
import { ImageImporter } from "../../../lib/scenario/import/images/importer.ts";

export class WorkerServices extends Services {
  readonly images = new ImageImporter();
}
