import { Check, ChevronsUpDown, Folder, LayoutGrid, Users } from "lucide-react";
import { useEffect } from "react";
import { Link } from "wouter";
import { BASE } from "../api/base";
import { useStatus } from "../api/status";
import { Menu } from "../ui/Menu";
import { projectUrl, useProjects } from "./team";

const isOpen = ({ name }: { name: string }) => projectUrl(name) === `${BASE}/`;

export function useProjectTitle() {
  const { name } = useStatus();
  return useProjects().data?.find(isOpen)?.title ?? name;
}

export function ProjectSwitcher() {
  const projects = useProjects().data ?? [];
  const title = useProjectTitle();
  useEffect(() => {
    document.title = `${title} · vilod`;
  }, [title]);
  const face = (
    <>
      <span className="clip">{title}</span> <ChevronsUpDown />
    </>
  );
  return (
    <>
      <h1 className="unseen">{title}</h1>
      <Menu label="Switch project" align="left" face={face}>
        <Link href="/members">
          <Users /> Members
        </Link>
        <hr />
        {projects.map((project) => (
          <a key={project.name} href={projectUrl(project.name)} aria-current={isOpen(project)}>
            {isOpen(project) ? <Check /> : <Folder />} <span className="clip">{project.title}</span>
          </a>
        ))}
        <hr />
        <a href="/">
          <LayoutGrid /> All projects
        </a>
      </Menu>
    </>
  );
}
