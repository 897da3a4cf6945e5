import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answer, api } from "../api/client";
import logo from "../shell/logo.svg";
import { Field } from "../ui/Field";
import { Form, type Values } from "../ui/Form";
import { Problem } from "../ui/Problem";
import { NameField } from "./fields";

export function Entrance({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className="entrance">
      <p className="brand row">
        <img src={logo} alt="" /> vilod
      </p>
      <div className="team-panel stack">
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

export function SignInForm({ action, then }: { action: string; then: () => unknown }) {
  const signIn = useMutation({
    mutationFn: async (value: Values) => {
      const body = { name: value("name"), password: value("password") };
      await answer(api.POST("/api/team/sign-in", { body }));
      await then();
    },
  });
  return (
    <Form onSend={(value) => signIn.mutate(value)}>
      <NameField autoFocus />
      <Field label="Password" name="password" type="password" autoComplete="current-password" />
      <Problem error={signIn.error} />
      <button className="primary" disabled={signIn.isPending}>
        {action}
      </button>
    </Form>
  );
}

export function SignIn() {
  const next = new URLSearchParams(location.search).get("next") ?? "";
  // A link from anywhere can name `next`, so it may lead only to this server's own pages.
  const goOn = () => location.replace(/^\/(p\/|account|admin)/.test(next) ? next : "/");
  return (
    <Entrance title="Sign in">
      <SignInForm action="Sign in" then={goOn} />
      <p className="muted">
        No account, or forgot your password? Ask an administrator of this server for a link.
      </p>
    </Entrance>
  );
}
