import { FolderInput, FolderOpen, Images, Plus, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Empty } from "../ui/Empty";
import { count, number } from "../ui/format";
import { Loading } from "../ui/Loading";
import { AttachDialog, CreateDialog } from "./NewProject";
import { projectUrl, useTeamQuery } from "./team";

const SEARCH_FROM = 9;

export function ProjectsPage({ administrator }: { administrator: boolean }) {
  const { data, error } = useTeamQuery("overview", () => answer(api.GET("/api/team/overview")));
  const [dialog, setDialog] = useState<"create" | "attach">();
  const [wanted, setWanted] = useState("");
  const close = () => setDialog(undefined);
  const shown = data?.filter(({ title }) => title.toLowerCase().includes(wanted.toLowerCase()));
  return (
    <main className="team-page wide">
      <div className="row">
        <h1 className="grow">Projects</h1>
        {data && data.length >= SEARCH_FROM && (
          <input
            type="search"
            aria-label="Find a project"
            placeholder="Find a project"
            onChange={({ target }) => setWanted(target.value)}
          />
        )}
        {administrator && (
          <>
            <button onClick={() => setDialog("attach")}>
              <FolderInput /> Attach a project
            </button>
            <button className="primary" onClick={() => setDialog("create")}>
              <Plus /> New project
            </button>
          </>
        )}
      </div>
      {shown?.length ? (
        <ul className="project-cards">
          {shown.map((project) => (
            <ProjectCard key={project.name} {...project} />
          ))}
        </ul>
      ) : (
        <div className="no-projects">
          {error || !data ? (
            <Loading what="the projects" error={error} />
          ) : data.length ? (
            <Empty icon={FolderOpen} title="No project has that title" />
          ) : (
            <Empty icon={FolderOpen} title="No projects yet">
              {administrator
                ? "Start a new one, add its images, and invite your team."
                : "Ask a project’s owner to add you."}
            </Empty>
          )}
        </div>
      )}
      {dialog === "create" && <CreateDialog onClose={close} />}
      {dialog === "attach" && <AttachDialog onClose={close} />}
    </main>
  );
}

function ProjectCard(project: Schemas["Overview"]) {
  const { name, title, role, members, images = 0, labeled = 0, cover = [], problem } = project;
  return (
    <li>
      <a href={projectUrl(name)}>
        <div className="cover">
          {cover.map((id) => (
            <img key={id} src={`${projectUrl(name)}api/images/${id}/thumbnail`} alt="" />
          ))}
          {!cover.length && (problem ? <TriangleAlert /> : <Images />)}
        </div>
        <div className="stack tight">
          <div className="row">
            <h2 className="grow clip">{title}</h2>
            {role !== "administrator" && <span className="team-tag">{role}</span>}
          </div>
          {problem ? (
            <p className="danger">{problem}</p>
          ) : (
            <>
              <progress aria-label="Images done" value={labeled} max={images || 1} />
              <p className="row muted">
                <span className="grow">
                  {images
                    ? `${number(labeled)} of ${count(images, "image")} done`
                    : "No images yet"}
                </span>
                {count(members, "member")}
              </p>
            </>
          )}
        </div>
      </a>
    </li>
  );
}
