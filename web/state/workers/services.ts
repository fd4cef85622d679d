import { DesignChecker } from "../../../lib/designs/check.ts";
import { Services } from "../../../lib/engine/services.ts";
import { ImageImporter } from "../../../lib/scenario/import/images/importer.ts";

export class WorkerServices extends Services {
  readonly images = new ImageImporter();
  readonly designs = new DesignChecker();
}
