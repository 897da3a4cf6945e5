import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Empty } from "../ui/Empty";
import { Form, type Values } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { NameField, NewPasswordField } from "./fields";
import { Entrance, SignInForm } from "./SignIn";
import { projectUrl } from "./team";

type Invitation = Schemas["Invitation"];

function describe({ resets, title, role, administrator, sender }: Invitation) {
  if (resets) return ["Choose a new password", "Your earlier logins and API tokens have ended."];
  const invited = sender ? `${sender} has invited you` : "You are invited";
  if (role) return [`Join ${title}`, `${invited} to this project, with the role of ${role}.`];
  return administrator
    ? ["Become an administrator", "You will manage this server’s projects, people and folders."]
    : ["Create your account", `${invited} to this server.`];
}

/** `me` is whoever is signed in already. */
export function Join({ me }: { me?: string }) {
  // Without the space or full stop that a mail program may take for a part of the link.
  const secret = /[\w-]+/.exec(location.hash)?.[0] ?? "";
  const { data: invitation, error } = useQuery({
    queryKey: ["invitation", secret],
    queryFn: () => answer(api.POST("/api/team/invitation", { body: { secret } })),
  });
  const [way, setWay] = useState(me ? "accept" : "create");
  const goOn = () => location.replace(invitation?.project ? projectUrl(invitation.project) : "/");
  const take = () => answer(api.POST("/api/team/accept", { body: { secret } })).then(goOn);
  const accept = useMutation({ mutationFn: take });
  const join = useMutation({
    mutationFn: (value: Values) => {
      const body = { secret, name: value("name"), password: value("password") };
      return answer(api.POST("/api/team/join", { body })).then(goOn);
    },
  });
  if (error) {
    return (
      <Entrance title="This link doesn’t work">
        <p>{error.message}</p>
        <a href="/">{me ? "Go to your projects" : "Sign in"}</a>
      </Entrance>
    );
  }
  if (!invitation) return <Empty title="Opening the invitation" />;

  const { resets } = invitation;
  const [title, about] = describe(invitation);
  const creating = way === "create" || !!resets;
  return (
    <Entrance title={title!}>
      <p className="muted">{about}</p>
      {creating ? (
        <Form onSend={(value) => join.mutate(value)}>
          {resets ? (
            <NameField readOnly value={resets} />
          ) : (
            <NameField autoFocus hint="Others see it on your work. No spaces." />
          )}
          <NewPasswordField label="Password" />
          <Problem error={join.error} />
          <button className="primary" disabled={join.isPending}>
            {resets ? "Set the password" : "Create the account"}
          </button>
        </Form>
      ) : me ? (
        <>
          <Problem error={accept.error} />
          <button className="primary" disabled={accept.isPending} onClick={() => accept.mutate()}>
            Accept as {me}
          </button>
        </>
      ) : (
        <SignInForm action="Sign in and accept" then={take} />
      )}
      {!resets && (
        <button className="quiet" onClick={() => setWay(creating ? "accept" : "create")}>
          {creating ? "I have an account" : "Create a new account instead"}
        </button>
      )}
    </Entrance>
  );
}
